import pytest

from croprl_league.errors import InputError
from croprl_league.replays.pages import replay_page


@pytest.mark.parametrize(
    ("replay", "cause"),
    [({"name": "connectx", "info": {"TeamNames": 5}}, "TeamNames is not a list"), ({"name": "kale"}, "Unknown game")],
)
def test_a_replay_that_cannot_be_shown_is_refused(replay, cause):
    with pytest.raises(InputError, match=cause):
        replay_page(replay)
