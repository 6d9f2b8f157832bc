"""One seat's notes in one game, within a budget."""

from collections import Counter

from msgspec.structs import replace

from croprl_league.notes import REASON_LENGTH
from croprl_league.replays.notes import Note
from croprl_league.text import defuse, printable

_MOST_REASONS = 20
_OTHER = "other reasons"


class Notebook:
    def __init__(self) -> None:
        self.room = 0  # bytes. Past it, a note keeps only its fallback and its token counts
        self.notes: dict[int, Note] = {}  # by step

    def add(self, step: int, note: Note, size: int) -> None:
        note = replace(note, step=step, fallback=printable(defuse(note.fallback))[:REASON_LENGTH])
        if size <= self.room:
            self.room -= size
        elif note.text or note.messages:
            note = replace(note, text="", messages=[], clipped=True)
        self.notes[step] = note

    def fallbacks(self) -> dict[str, int]:
        """By reason, the commonest first."""
        reasons = Counter(note.fallback for note in self.notes.values() if note.fallback)
        common = Counter(dict(reasons.most_common(_MOST_REASONS)))
        return dict(common + Counter({_OTHER: reasons.total() - common.total()}))

    def tokens(self) -> tuple[int, int]:
        """In prompts, and in completions."""
        notes = self.notes.values()
        return sum(note.prompt_tokens for note in notes), sum(note.completion_tokens for note in notes)
