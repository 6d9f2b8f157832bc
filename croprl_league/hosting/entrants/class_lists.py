"""Reads teams' names from a class list, as it is pasted from a spreadsheet or saved by one."""

import csv
import io
import re
from collections import Counter
from typing import Literal

import msgspec

from croprl_league.errors import InputError
from croprl_league.hosting.entrants import teams
from croprl_league.hosting.entrants.names import folded, unaccented
from croprl_league.hosting.storage.database import League

MOST_ROWS, MOST_COLUMNS = 2000, 200
WHOLE_LINE = "Whole line"
_TITLE_ROWS = 5  # that may stand above the header

# Headings, in lower case with no accents.
_TEAM = re.compile(r"(nom d\S* ?|project )?(teams?|groups?|groupe|gruppe|grupo|gruppo|equipe|equipo|squadra)( ?name)?")
_FIRST = re.compile(r"(first|given) ?name|forename|prenom|vorname")
_LAST = re.compile(r"(last|family) ?name|surname|nachname|apellidos?|nom")
_NAME = re.compile(r"((full|student|display) ?)?names?|students?|nombre|nome?|etudiant|eleve")
_OTHER = re.compile(r"e ?mail( address)?|(student |user )?(id|number)|username|login|section|class|members?")
_NO_NAME = re.compile(r"[\d.\s-]+|\S+@\S+")


class Line(msgspec.Struct):
    name: str
    status: Literal["new", "repeated", "exists", "invalid"]
    problem: str | None = None


class Preview(msgspec.Struct):
    columns: list[str]  # the choices for `column`
    column: str
    header: bool
    lines: list[Line]

    @property
    def new_names(self) -> list[str]:
        return [line.name for line in self.lines if line.status == "new"]


def preview(league: League, text: str, column: str | None = None, header: bool | None = None) -> Preview:
    """What inviting this list would do. The column and the header are guessed unless they are given."""
    delimiter, rows = _rows(text)
    found = next((at for at, row in enumerate(rows[: _TITLE_ROWS + 1]) if _is_header(row, at)), None)
    header = found is not None if header is None else header
    headings, rows = (rows[found or 0], rows[(found or 0) + 1 :]) if header else ([], rows)
    columns = _columns(headings, rows)
    if delimiter == "," and not header:  # "Lovelace, Ada" is one name
        columns = {WHOLE_LINE: [", ".join(filter(None, row)) for row in rows]} | columns
    if not columns:
        raise InputError("The list has a heading, but no names under it.")
    chosen = _chosen(column, columns) if column else _likeliest(columns, rows)
    return Preview(list(columns), chosen, header, _judged(league, columns[chosen]))


def _rows(text: str) -> tuple[str, list[list[str]]]:
    text = text.removeprefix("\ufeff")
    lines = Counter(mark for line in text.splitlines() for mark in "\t;," if mark in line)
    delimiter = max("\t;,", key=lambda mark: lines[mark] * (1 if mark == "," else 2))
    try:
        cells = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=True)
        rows = [[" ".join(cell.split()) for cell in row] for row in cells if any(map(str.strip, row))]
    except csv.Error:
        raise InputError('The list has a stray quotation mark ("). Remove it, or put it round a whole name.') from None
    if not rows:
        raise InputError("The list is empty. Give a name on each line.")
    if len(rows) > MOST_ROWS or max(map(len, rows)) > MOST_COLUMNS:
        raise InputError(f"The list has over {MOST_ROWS:,} lines or {MOST_COLUMNS} columns. Give it in parts.")
    return delimiter, rows


def _is(kind: re.Pattern[str], heading: str) -> bool:
    return bool(kind.fullmatch(re.sub(r"[\s_:-]+", " ", unaccented(heading)).strip()))


def _is_header(row: list[str], at: int) -> bool:
    known = any(_is(kind, cell) for kind in (_TEAM, _FIRST, _LAST, _NAME, _OTHER) for cell in row)
    return known and (at == 0 or len(row) > 1)


def _columns(headings: list[str], rows: list[list[str]]) -> dict[str, list[str]]:
    columns: dict[str, list[str]] = {}
    for at in range(max(map(len, rows), default=0)):
        heading, cells = "".join(headings[at : at + 1]), ["".join(row[at : at + 1]) for row in rows]
        if _is(_TEAM, heading):  # groups are often just numbered
            cells = [f"{heading} {cell}" if cell.isdecimal() else cell for cell in cells]
        if any(cells):
            columns[heading if heading and heading not in columns else f"Column {at + 1}"] = cells
    first, last = ([name for name in columns if _is(kind, name)] for kind in (_FIRST, _LAST))
    if first and last:
        both = zip(columns[first[0]], columns[last[0]], strict=True)
        columns = {f"{first[0]} + {last[0]}": [" ".join(pair).strip() for pair in both]} | columns
    return columns


def _likeliest(columns: dict[str, list[str]], rows: list[list[str]]) -> str:
    if WHOLE_LINE in columns and not any(_NO_NAME.fullmatch(cell) for row in rows for cell in row):
        return WHOLE_LINE

    def rank(name: str) -> tuple[bool, ...]:
        is_names = name != WHOLE_LINE and not all(_NO_NAME.fullmatch(cell) for cell in columns[name] if cell)
        return _is(_TEAM, name), " + " in name, _is(_NAME, name), is_names

    return max(columns, key=rank)


def _chosen(column: str, columns: dict[str, list[str]]) -> str:
    for name in columns:
        if folded(name) == folded(column):
            return name
    raise InputError(f"The list has no column {column!r:.60}. Its columns are: {', '.join(columns)}.")


def _judged(league: League, names: list[str]) -> list[Line]:
    lines, seen = [], set()
    for name in names:
        if name and folded(name) in seen:
            lines.append(Line(name, "repeated"))
        elif teams.team_named(league, name):
            lines.append(Line(name, "exists"))
        else:
            try:
                lines.append(Line(teams.free_name(league, name), "new"))
            except InputError as error:
                lines.append(Line(name, "invalid", str(error)))
        seen.add(folded(name))
    return lines
