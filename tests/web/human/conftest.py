import threading

import pytest

from croprl_league.web.human.person import Move, Person
from tests.farming import calm


@pytest.fixture
def seated():
    """Starts a game of no luck in a thread, with a person in seat 1 beside a rival that `script` moves."""
    people = []

    def start(script=None, **settings):
        match, person = calm(2, **{"maxMonths": 12} | settings), Person(1, ["rival", "human"], {})

        def play():
            while match.running:
                actions = [(script or {}).get(match.seen().step, "WAIT"), None]
                person.steer(match.episode, actions)
                match.step(*actions)
            person.leave("<link rel=icon href=data:,><p>The last page")

        threading.Thread(target=play, daemon=True).start()
        people.append((person, match))
        return person, match

    yield start
    for person, match in people:
        while match.running:
            person.play(Move(match.seen().step, "WAIT", until="end"))
