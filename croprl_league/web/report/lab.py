"""A lab's report."""

from croprl_league.league.lab.overview import Overview, company
from croprl_league.league.store import Store
from croprl_league.web.report.page import standings_values
from croprl_league.web.report.rendering import render

BOTS_SHOWN = 40
LINEAGES_SHOWN = 10


def lab_page(store: Store, found: Overview) -> str:
    playing = found.playing()
    top = playing.top(BOTS_SHOWN)
    return render(
        "lab.html",
        lab=found,
        folder=store.folder.resolve().name,
        playing=playing,
        lineages={name: each[-BOTS_SHOWN:] for name, each in list(found.versions().items())[:LINEAGES_SHOWN]},
        words=found.marks(),
        company=company,
        **(standings_values(top) if top.standings else {"rows": []}),
    )
