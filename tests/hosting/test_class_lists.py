import pytest

from croprl_league.errors import InputError
from croprl_league.hosting.entrants import teams
from croprl_league.hosting.entrants.class_lists import preview

NAMES = ["Équipe Maïs", "Bees"]


@pytest.mark.parametrize(
    "text",
    [
        "Équipe Maïs\n\n Bees \n",
        "Team\r\nÉquipe Maïs\r\nBees\r\nE\u0301QUIPE  MAI\u0308S\r\n",
        "\ufeffName,Email,Team\nAda,a@x.org,Équipe Maïs\nBo,b@x.org,Bees\nCy,c@x.org,bees\nDi,d@x.org,\n",
        "Nom;Prénom;Équipe\nA, B;C;Équipe Maïs\nD;E;Bees\n;;\n",
        "Farming 101\n\nID\tGroup name\tNotes\n1\tÉquipe Maïs\tlate, again\n2\tBees\t\n",
        '"Team name","Members"\n"Équipe Maïs","Ada,\nBo"\n"Bees","Cy"\n',
        "17,Équipe Maïs,a@x.org\n18,Bees,b@x.org\n",
        "Équipe Maïs\tAda\rBees\tBo\r",
    ],
)
def test_a_list_as_people_have_it(league, text):
    assert preview(league, text).new_names == NAMES


@pytest.mark.parametrize(
    ("text", "choices", "names"),
    [
        ("Lovelace, Ada\nTuring, Alan", {}, ["Lovelace, Ada", "Turing, Alan"]),
        ("Team 1\nTeam 2\nStudents", {}, ["Team 1", "Team 2", "Students"]),
        ("First name,Surname,ID\nAda,Lovelace,1\nAda,Yonath,2", {}, ["Ada Lovelace", "Ada Yonath"]),
        ("Name,Group\nAda,1\nBo,1\nCy,2", {}, ["Group 1", "Group 2"]),
        ("Name,Group\nAda,1\nBo,1", {"column": "name"}, ["Ada", "Bo"]),
        ("Crew\tBoss\nAnts\tAda", {"header": True}, ["Ants"]),
        ("Students\nAnts", {"header": False}, ["Students", "Ants"]),
    ],
)
def test_which_column_has_the_names(league, text, choices, names):
    assert preview(league, text, **choices).new_names == names


def test_each_line_says_what_becomes_of_it(league):
    teams.add_team(league, "Bees")
    lines = preview(league, f"Ants\nBEES\nants\nHouse\n{'x' * 41}").lines
    assert [line.status for line in lines] == ["new", "exists", "repeated", "invalid", "invalid"]
    assert "Shorten it to 40" in lines[-1].problem


@pytest.mark.parametrize(
    ("text", "reason"),
    [(" \n", "empty"), ("Team\n", "no names"), ('"Ants\nBees', "quotation"), ("a\n" * 2001, "2,000")],
    ids=range(4),
)
def test_lists_that_cannot_be_read(league, text, reason):
    with pytest.raises(InputError, match=reason):
        preview(league, text)


def test_names_sort_as_people_expect(league):
    names = ["ants", "Bees", "Émile", "Eve", "Øst", "Team 2", "team 10", "Zoë"]
    for name in reversed(names):
        teams.add_team(league, name)
    assert [team["name"] for team in teams.all_teams(league)] == names
