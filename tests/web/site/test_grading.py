"""Standings by team, the integrity list, and what disqualifying changes."""

import csv
import io
from functools import partial
from itertools import permutations

import pytest

from croprl_league.hosting.competition import sanctions, seasons
from croprl_league.hosting.entrants import entries, teams
from croprl_league.hosting.records import exports
from croprl_league.hosting.storage import creation
from tests.leagues import MadeUp, close, enter, play, scoring, tables


def by_team(site, query=""):
    return [row for row in site.visitor.get(f"/api/v1/standings/teams{query}").json["teams"] if row["team_id"]]


def order(site, query=""):
    return [(row["rank"], row["team"], row["status"]) for row in by_team(site, query)]


def test_teams_are_ranked_by_their_best_bot_among_unranked_house_players(site, league):
    enter(league, "Ants", scoring(0))
    best = enter(league, "Ants", scoring(9))
    enter(league, "=Cigales é", scoring(0) + b"#")
    creation.change_settings(league, {"final_games": 60})
    close(league)
    house = {bot["name"] for bot in entries.house_players(league)}
    assert order(site) == [(1, "Ants", "ranked"), (2, "=Cigales é", "ranked"), (None, "Bees", "no bot")]
    first, second, _ = by_team(site)
    assert (first["bot"]["id"], set(first["beats_clearly"]), second["beats"]) == (best, house, [])

    sheet = site.visitor.get("/api/v1/standings/teams.csv").data
    rows = list(csv.DictReader(io.StringIO(sheet.decode("utf-8-sig"))))
    assert [row["team"] for row in rows] == ["Ants", *["House"] * len(house), "'=Cigales é", "Bees"]
    assert [row["rank"] for row in rows] == ["1", *[""] * len(house), "2", ""]
    assert [row["beats_starter"] for row in (rows[0], *rows[-2:])] == ["clearly", "no", ""]
    assert float(rows[0]["rating_low"]) < float(rows[0]["rating"]) < float(rows[0]["rating_high"])
    page = site.visitor.get("/teams").text
    assert page.index("Ants") < page.index("House player<") < page.index("Cigales") < page.index("No bot")


def test_a_leagues_tables_add_up(league):
    enter(league, "Ants", scoring(9))
    play(league, 5), close(league)
    found = {name: list(rows) for name, rows in exports.league_tables(league).items()}
    assert len(found["games"]) == 4 * (len(tables(league)) + len(tables(league, "final1")))
    final = [row for row in found["games"] if (row["team"], row["kind"]) == ("Ants", "final")]
    assert len(final) == found["teams"][0]["games"] == found["standings"][0]["games"]
    assert exports.is_league(league.folder)


class Rigged(MadeUp):
    """Ants beat Bees. But beside Cats, who throw the game for them, Bees win and Ants come last."""

    def play(self, match):
        future = super().play(match)
        seats = {seat.bot.partition("/")[0]: seat for seat in future.result().seats}
        if "Cats" in seats:
            for team, score in {"Bees": 99, "Ants": -1}.items():
                if team in seats:
                    seats[team].score = score
            seats["Cats"].score = -9 if "Bees" in seats else 5
        return future


@pytest.fixture
def rigged(site, league):
    for team, score in ("Ants", 9), ("Bees", 8), ("Cats", 5):
        enter(league, team, scoring(score))
    creation.change_settings(league, {"final_games": 120})
    seasons.begin_closing(league)
    play(league, 0, Rigged())


def test_a_cheat_is_listed_and_disqualifying_it_corrects_the_winner(site, league, rigged):
    flags = site.organiser.get("/api/v1/integrity").json["flags"]
    (flag,) = [flag for flag in flags if flag["bots"][0]["team"] == "Cats"]
    assert "games with Bees" in flag["text"]
    assert "lift Bees from place 2 to 1" in flag["text"]
    assert "games with Bees" in site.organiser.get("/organiser/integrity").text
    assert "Congratulations to <b>Bees" in site.visitor.get("/").text
    frozen = site.visitor.get("/api/v1/standings").json

    seasons.open_season(league, seasons.Proposal())
    for _ in range(2):
        assert site.organiser.put("/api/v1/seasons/1/disqualified/3").status_code == 200
    assert order(site, "?season=1") == [(1, "Ants", "ranked"), (2, "Bees", "ranked"), (None, "Cats", "disqualified")]
    assert "Congratulations to <b>Ants" in site.visitor.get("/?season=1").text
    assert all("Corrected after the close" in site.visitor.get(f"{path}?season=1").text for path in ("/", "/teams"))
    assert "Cats" in {row["team"] for row in site.visitor.get("/api/v1/standings").json["standings"]}
    assert "disable the team" in site.organiser.put("/api/v1/seasons/2/disqualified/3").json["error"]

    site.organiser.delete("/api/v1/seasons/1/disqualified/3")
    assert site.visitor.get("/api/v1/standings?season=1").json == frozen


def test_disabling_between_seasons_disqualifies_and_later_it_does_not(site, league, rigged):
    site.organiser.put("/api/v1/teams/3/disabled")
    assert order(site)[0] == (1, "Ants", "ranked")
    site.organiser.delete("/api/v1/teams/3/disabled")
    seasons.open_season(league, seasons.Proposal())
    site.organiser.put("/api/v1/teams/3/disabled")
    assert order(site, "?season=1")[0] == (1, "Bees", "ranked")


def test_a_bot_stays_disqualified_while_it_or_its_team_is_disabled(league, rigged):
    season, (bot, *_) = seasons.get_season(league), entries.bots_of(league, 3)
    switches = partial(sanctions.disable_team, league, 3), partial(sanctions.disable_bot, league, bot)
    for first, last in permutations(switches):
        first(True), last(True), first(False)
        assert bot in [one["id"] for one in sanctions.disqualified(league, season)]
        last(False)
        assert not sanctions.disqualified(league, season)


def test_renaming_keeps_the_link_and_deleting_frees_the_name(site, league):
    bot = enter(league, "Ants", scoring(9))
    play(league, 0), play(league)
    assert "already" in site.organiser.patch("/api/v1/teams/1", json={"name": "BEES"}).json["error"]
    for name in "ANTS", "Fourmis é":
        assert site.organiser.patch("/api/v1/teams/1", json={"name": name}).status_code == 200
    assert site.ants.get("/api/v1/me").json["team"]["name"] == "Fourmis é"
    assert entries.label_of(league, bot) == "Fourmis é/bot v1"

    for team in 1, 2, 2:
        assert site.organiser.delete(f"/api/v1/teams/{team}").json["deleted"]
    assert site.ants.get("/api/v1/me").status_code == 401
    assert site.organiser.post("/api/v1/teams/1/token").status_code == 404
    assert bot not in entries.playing(league)
    assert site.visitor.get("/api/v1/teams").json["teams"] == by_team(site) == []
    assert "Fourmis é" in site.visitor.get(f"/games?bot={bot}").text
    assert teams.add_team(league, "Bees") == 3  # so a stale form for team 2 can't reach it
