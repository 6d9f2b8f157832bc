"""CropRL for language models. `bot.LanguageBot` joins these parts to a server, and needs the `llm` extra."""

from croprl_league.rl.language.memory import Memory
from croprl_league.rl.language.prompts import chat_messages, rules_prompt
from croprl_league.rl.language.replies import MAX_REPLY, parse_reply

__all__ = ["MAX_REPLY", "Memory", "chat_messages", "parse_reply", "rules_prompt"]
