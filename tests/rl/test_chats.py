"""Replays as chat JSONL."""

import json

import pytest

import croprl_league as crl
from croprl_league.rl.language import Memory, chat_messages, parse_reply
from tests.commands import ROOT, invoke

MOVES = ["PLANT_CORN", {"action_id": 11, "forum_message": "Corn is mine,\né"}, "REPAY_LOAN", 0, 4, 0, 0]
RELEASED = ROOT / "tests" / "released" / "0.1.0"


def exported(source, tmp_path, **options):
    path = crl.export_chats(source, tmp_path / "chats.jsonl", **options)
    return [json.loads(line)["messages"] for line in path.read_text("utf-8").splitlines()]


def test_any_bots_legal_moves_get_the_prompt_that_a_model_would_see_and_a_reply_that_reads_back(tmp_path):
    memory, prompts = Memory(), []

    def bot(obs, config):
        prompts.append(chat_messages(obs, config, memory))
        memory.record(obs, MOVES[obs.step])
        return MOVES[obs.step]

    env = crl.make(configuration={"maxMonths": 3, "seed": 1})
    env.run([bot, lambda obs: 1 / 0])
    chats = exported(crl.Replay.from_json(env.toJSON()), tmp_path)
    assert [chat[:2] for chat in chats] == prompts[:2] + prompts[3:]
    post = {"action_id": 11, "forum_message": "Corn is mine, é"}
    others = [{"action_id": action} for action in (0, 4, 0, 0)]
    assert [parse_reply(chat[2]["content"]) for chat in chats] == [{"action_id": 1}, post, *others]


def test_a_transcript_is_used_where_there_is_one_and_a_fallback_is_left_out(arena, tmp_path):
    talker = """
        from croprl_league import annotate

        def agent(obs):
            turns = zip(["user", "assistant"] * 2, ["Well?", "Hm", "Again", "x" * 10**5 * (obs.step == 2) + "wait"])
            chat = [{"role": role, "content": said} for role, said in turns]
            annotate(messages=chat, fallback="busy" * (obs.step == 1))
            return 0
    """
    whole, clipped = exported(crl.Replay(arena.play(talker).replay), tmp_path)
    assert whole[1:] == [
        {"role": "assistant", "content": "Hm", "weight": 0},
        {"role": "user", "content": "Again"},
        {"role": "assistant", "content": "wait"},
    ]
    assert "Month 3 of 3" in clipped[1]["content"]
    assert clipped[2]["content"] == "ACTION: WAIT"


def test_another_games_moves_are_json(arena, tmp_path):
    replay = crl.Replay(arena.play("rock", "paper", game="rps", episodeSteps=3).replay)
    chats = exported(replay, tmp_path, bot="paper")
    assert [(json.loads(chat[1]["content"])["step"], chat[2]["content"]) for chat in chats] == [(0, "1"), (1, "1")]


def test_the_command_takes_a_released_replay_and_names_what_is_wrong(tmp_path):
    replay = crl.load_replay(path := RELEASED / "croprl.json.gz")
    invoke("export", path, "--out", tmp_path / "All.JSONL")
    one = invoke("export", path, "--table", "chats", "--bot", replay.bots[0]).stdout.splitlines()
    assert set() < set(one) < set((tmp_path / "All.JSONL").read_text("utf-8").splitlines())
    with pytest.raises(crl.InputError, match="Unknown bot 'nobody'"):
        crl.export_chats(path, tmp_path / "none.jsonl", bot="nobody")
    assert not (tmp_path / "none.jsonl").exists()
    assert "written as JSONL" in invoke("export", path, "--table", "steps", "--format", "jsonl", status=2).output
