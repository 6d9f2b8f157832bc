// What bots attached to their answers. A file may come from anywhere, so what is not of the right type is left out.

const NOTE_CHARACTERS = 50_000;
const NOTE_MESSAGES = 100;

const asText = (value) => (typeof value === "string" ? value.slice(0, NOTE_CHARACTERS) : "");
const asCount = (value) => (Number.isFinite(value) ? value : 0);
const asList = (value) => (Array.isArray(value) ? value : []);

/** For each seat, a Map from a step to its note. */
export function notesBySeat(notes, seats, steps) {
  const found = seats.map(() => new Map());
  for (const note of asList(notes)) {
    if (!seats.includes(note?.seat) || !Number.isInteger(note.step) || note.step < 0 || note.step >= steps) continue;
    found[note.seat].set(note.step, {
      text: asText(note.text),
      fallback: asText(note.fallback).slice(0, 200),
      messages: asList(note.messages)
        .slice(-NOTE_MESSAGES)
        .map((message) => ({ role: asText(message?.role).slice(0, 20), content: asText(message?.content) })),
      promptTokens: asCount(note.prompt_tokens),
      completionTokens: asCount(note.completion_tokens),
      clipped: note.clipped === true,
    });
  }
  return found;
}
