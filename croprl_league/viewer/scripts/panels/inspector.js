import { card, el, redrawn, setText } from "../dom.js";
import { gain } from "../format.js";
import { actionName } from "../game.js";
import { icon, seatLabel } from "../icons.js";
import { copyText } from "../notices.js";
import { pythonSnippet } from "../replay/python.js";

const LOG_CHARACTERS = 10_000;

/** Exactly what one seat's bot was given at this step, and what it answered. */
export function inspectorView(story, player) {
  const seats = story.seats.map((seat) =>
    el("button.chip", { type: "button", onclick: () => player.chooseSeat(seat) }, seatLabel(story, seat)),
  );
  const copiers = [
    copyButton("Copy for a test", () => pythonSnippet(story, player.step, player.seat)),
    copyButton("Copy JSON", () => JSON.stringify(story.seen(player.step, player.seat), null, 2)),
  ];
  const [answer, seen] = [el("div.answer"), el("pre.seen", { tabindex: 0, "aria-label": "The observation" })];
  const exchange = el("div.exchange", el("div", el("div.row", el("h3", "It saw"), copiers), seen), answer);
  const node = card("inspector", "Inside a bot", el("div.chips", seats), exchange);
  const showAnswer = redrawn(answer, (step, seat) => answerOf(story, step, seat));

  function show(step) {
    const asked = story.wasAsked(step, player.seat);
    for (const [seat, button] of seats.entries()) button.setAttribute("aria-pressed", seat === player.seat);
    for (const button of copiers) button.disabled = !asked;
    setText(seen, asked ? readableJson(story.seen(step, player.seat)) : "");
    showAnswer(step, player.seat);
  }
  return { node, show };
}

function copyButton(label, text) {
  return el(
    "button.chip",
    { type: "button", onclick: () => copyText(text(), "Observation copied") },
    icon("copy"),
    label,
  );
}

/** JSON with a line for each key, the seat's own before the bulky shared tables. */
function readableJson(value, indent = "") {
  const flat = JSON.stringify(value);
  if (flat.length <= 72 || typeof value !== "object" || indent.length > 4) return flat;
  const entries = Object.entries(value);
  const isList = Array.isArray(value);
  if (!indent) entries.sort(([a], [b]) => keyOrder(a) - keyOrder(b));
  const lines = entries.map(
    ([key, part]) => `${indent}  ${isList ? "" : `${JSON.stringify(key)}: `}${readableJson(part, `${indent}  `)}`,
  );
  return `${isList ? "[" : "{"}\n${lines.join(",\n")}\n${indent}${isList ? "]" : "}"}`;
}

function keyOrder(key) {
  const groups = [/^(step|player|legal_actions|last_action_error)$/, /^(?!cost_|market|farms|forum|text)/, /_/, /./];
  return groups.findIndex((group) => group.test(key));
}

function answerOf(story, step, seat) {
  const exit = story.exit(step, seat);
  const failure = exit?.failed && exit.message && [el("h3", "Why it failed"), logText(exit.message)];
  if (!story.answered(step, seat)) {
    const why = exit ? `${exit.label} at step ${exit.step}.` : "Bots first answer at step 1.";
    return [el("h3", "No answer"), el("p", why), failure];
  }
  const { action, observation } = story.steps[step][seat];
  const legal = [story.farm(step - 1, seat).legal_actions].flat().map(actionName);
  const { stdout, stderr } = story.log(step, seat);
  return [
    el("h3", `It answered, at step ${step}`),
    el("pre.action", JSON.stringify(action ?? null)),
    observation.last_action_error ? el("p.bad", String(observation.last_action_error)) : el("p", actionName(action)),
    stdout && [el("h3", "It printed"), logText(stdout)],
    stderr && [el("h3", "Its error output"), logText(stderr)],
    [el("h3", "Its reward for the step"), el("p.reward", gain(observation.reward))],
    [el("h3", "It could choose from"), el("p.muted", legal.join(", "))],
  ];
}

function logText(text) {
  return el("pre.log", { tabindex: 0 }, String(text).slice(-LOG_CHARACTERS));
}
