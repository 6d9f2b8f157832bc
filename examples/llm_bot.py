"""A language model plays, through any server that speaks OpenAI's chat completions. See docs/language-models.md.

pip install ".[llm]"
export CROPRL_LLM_URL=...    # the server's base URL, which usually ends in /v1
export CROPRL_LLM_MODEL=...
export CROPRL_LLM_KEY=...    # if it wants one
croprl eval examples/llm_bot.py@TEMPERATURE=0.2 starter --variant text --players 2 --episodes 1 --trust llm_bot
"""

from typing import Any

from croprl_league.rl.language.bot import LanguageBot

URL = ""  # these two, if set, replace the variables
MODEL = ""
TEMPERATURE = None  # None leaves a setting to the server
TOP_P = None
SEED = None
REASONING_EFFORT = None
MAX_TOKENS = 2048  # of one reply, its reasoning included
EXTRA: dict[str, Any] = {}  # any other fields of the request, such as {"top_k": 40}
MEMORY_MONTHS = 6
ATTEMPTS = 3  # replies to ask for in one step, until one has a legal action
RETRIES = 2  # of each request, after a busy or failing server
GIVE_UP_AFTER = 5  # steps in a row with no reply at all

bot = LanguageBot(
    URL,
    MODEL,
    memory_months=MEMORY_MONTHS,
    attempts=ATTEMPTS,
    retries=RETRIES,
    give_up_after=GIVE_UP_AFTER,
    temperature=TEMPERATURE,
    top_p=TOP_P,
    seed=SEED,
    reasoning_effort=REASONING_EFFORT,
    max_completion_tokens=MAX_TOKENS,
    **EXTRA,
)


def agent(obs: Any, config: Any) -> Any:
    return bot(obs, config)
