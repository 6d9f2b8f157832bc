"""A game's own rulebook, as HTML."""

import re
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt
from markupsafe import Markup

from croprl_league.games import load_game

_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_LINK_TO_A_FILE = re.compile(r"!?\[([^\]]+)\]\((?!#|https?:)[^)]*\)")  # the site doesn't serve those


class Rulebook(NamedTuple):
    html: Markup
    sections: list[tuple[str, str]]  # anchor and title


@cache
def rulebook(game: str) -> Rulebook:
    text = load_game(game).rulebook()
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens, sections = markdown.parse(_LINK_TO_A_FILE.sub(r"\1", _COMMENT.sub("", text))), []
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            anchor = re.sub(r"[^\w -]", "", following.content.lower()).replace(" ", "-")
            token.attrSet("id", anchor)
            if token.tag == "h2":
                sections.append((anchor, following.content))
    return Rulebook(Markup(markdown.renderer.render(tokens, markdown.options, {})), sections)
