import { el } from "../dom.js";

const count = (number) => number.toLocaleString("en-US");

/** What a bot attached to its answer. The last reply comes first, and its prompt is folded away. */
export function noteParts(note, unfolded) {
  if (!note) return [];
  const { text, messages, promptTokens, completionTokens, clipped } = note;
  const reply = messages.at(-1)?.role === "assistant" && messages.at(-1);
  const earlier = reply ? messages.slice(0, -1) : messages;
  const tokens = promptTokens + completionTokens > 0;
  return [
    reply && [el("h3", "The model's reply"), said(reply.content || "(nothing)")],
    tokens && el("p.tokens.muted", `${count(promptTokens)} prompt and ${count(completionTokens)} completion tokens`),
    text && [el("h3", "Its note"), said(text)],
    earlier.length > 0 &&
      el(
        "details",
        unfolded.open && { open: "" },
        { ontoggle: ({ target }) => Object.assign(unfolded, { open: target.open }) },
        el("summary", `The prompt: ${earlier.length} ${earlier.length > 1 ? "messages" : "message"}`),
        earlier.map(({ role, content }) => [el("h3", role), said(content)]),
      ),
    clipped && el("p.muted", "This note was too long to keep whole."),
  ];
}

function said(text) {
  return el("pre.said", { tabindex: 0 }, text);
}
