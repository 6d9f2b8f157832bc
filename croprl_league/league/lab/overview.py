"""All that a lab shows, worked out once for the terminal, the report and Python."""

from collections import defaultdict
from dataclasses import dataclass

from croprl_league.league.conditions import Conditions
from croprl_league.league.lab.copies import LEADERS, CopyResult, copy_results
from croprl_league.league.lab.ladder import SETTLE_GAMES
from croprl_league.league.lab.members import Member, lab_conditions, members
from croprl_league.league.results.formatting import counted
from croprl_league.league.results.standings import Ranking, Standing, ranking
from croprl_league.league.store import Store
from croprl_league.stats.cycles import upsets

_MOST_WARNINGS = 5


@dataclass(frozen=True)
class Overview:
    conditions: Conditions
    games: int  # that count towards ratings
    ranking: Ranking  # of every bot that has played, retired ones too
    members: list[Member]
    copies: list[CopyResult]
    warnings: list[str]

    def playing(self) -> Ranking:
        retired = {one.id for one in self.members if one.retired}
        return self.ranking.only([at for at, row in enumerate(self.ranking.standings) if row.bot_id not in retired])

    def marks(self) -> dict[str, str]:
        """A word for each bot that is retired, or not yet placed."""
        games = {row.bot_id: row.games for row in self.ranking.standings}
        new = {one.name: "new" for one in self.members if games.get(one.id, 0) < SETTLE_GAMES}
        return new | {one.name: "retired" for one in self.members if one.retired}

    def waiting(self) -> list[str]:
        played = {row.bot_id for row in self.ranking.standings}
        return [one.name for one in self.members if one.id not in played and not one.retired]

    def versions(self) -> dict[str, list[tuple[Member, Standing]]]:
        """Each lineage with several rated versions, oldest first. The one added to last comes first."""
        rows, lineages = {row.bot_id: row for row in self.ranking.standings}, defaultdict(list)
        for member in self.members:
            if member.id in rows:
                lineages[member.lineage].append((member, rows[member.id]))
        newest_first = sorted(lineages.items(), key=lambda item: -item[1][-1][0].id)
        return {name: versions for name, versions in newest_first if len(versions) > 1}


def overview(store: Store) -> Overview:
    found = Overview(lab_conditions(store), store.count_games(), ranking(store), members(store), [], [])
    playing = found.playing()
    found.copies.extend(copy_results(store, [row.bot_id for row in playing.standings[:LEADERS]]))
    found.warnings.extend(_cycles(playing))
    return found


def company(result: CopyResult, seats: int) -> str:
    """Who sat at the table, in words."""
    if not result.rival:
        return f"all {seats} seats"
    return f"{counted(result.copies, 'seat')}, beside {seats - result.copies} of {result.rival}"


def _cycles(ranks: Ranking) -> list[str]:
    names, met, lines = [row.bot for row in ranks.standings], ranks.meetings(), []
    for winner, loser, third in upsets(ranks.points)[:_MOST_WARNINGS]:
        record = f"{ranks.points[winner, loser]:g} of {counted(int(met[winner, loser]), 'game')}"
        line = f"{names[winner]} is rated below {names[loser]}, yet finished above it in {record}."
        if third is not None:
            line += f" It is a cycle: {names[loser]} beats {names[third]}, which beats {names[winner]}."
        lines.append(line)
    return lines
