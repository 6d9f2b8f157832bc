import { card, el, redrawn, setText } from "../dom.js";
import { gain } from "../format.js";
import { actionName } from "../game.js";
import { icon, iconButton, seatLabel } from "../icons.js";
import { copyText } from "../notices.js";
import { describeEvent } from "../replay/events.js";
import { mistakesOf } from "../replay/moments.js";
import { pythonSnippet } from "../replay/python.js";
import { noteParts } from "./note.js";

const LOG_CHARACTERS = 10_000;

/** Exactly what one seat's bot was given at this step, and what it answered. */
export function inspectorView(story, player, fileName, putAway) {
  const mistakes = mistakesOf(story);
  const seats = story.seats.map((seat) =>
    el("button.chip", { type: "button", onclick: () => player.chooseSeat(seat) }, seatLabel(story, seat)),
  );
  const copiers = [
    copyButton("Copy for a test", "Test copied", () => pythonSnippet(story, player.step, player.seat, fileName)),
    copyButton("Copy JSON", "Observation copied", () => JSON.stringify(story.seen(player.step, player.seat), null, 2)),
  ];
  const [answer, seen] = [el("div.answer"), el("pre.seen", { tabindex: 0, "aria-label": "The observation" })];
  const [noted, unfolded] = [el("div.noted"), { open: false }];
  const exchange = el("div.exchange", el("div", el("div.row", el("h3", "It saw"), copiers), seen), noted, answer);
  const node = card(
    "inspector",
    "Inside a bot",
    iconButton("close", "Put it back below the charts", putAway),
    el("div.chips", seats),
    exchange,
  );
  const showAnswer = redrawn(answer, (step, seat) => answerOf(story, step, seat, mistakes));
  const showNote = redrawn(noted, (step, seat) => noteParts(story.notes[seat].get(step), unfolded));

  function show(step) {
    const asked = story.wasAsked(step, player.seat);
    for (const [seat, button] of seats.entries()) button.setAttribute("aria-pressed", seat === player.seat);
    for (const button of copiers) button.disabled = !asked;
    setText(seen, asked ? readableJson(story.seen(step, player.seat)) : "");
    showAnswer(step, player.seat);
    exchange.classList.toggle("with-notes", story.notes[player.seat].size > 0);
    showNote(step, player.seat);
  }
  return { node, show };
}

function copyButton(label, confirmation, text) {
  return el("button.chip", { type: "button", onclick: () => copyText(text(), confirmation) }, icon("copy"), label);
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

function answerOf(story, step, seat, mistakes) {
  const exit = story.exit(step, seat);
  const failure = exit?.failed && exit.message && [el("h3", "Why it failed"), logText(exit.message)];
  if (!story.answered(step, seat)) {
    const why = exit
      ? `${exit.label} at step ${exit.step}.`
      : story.finished
        ? "The game is over."
        : "The replay stops here.";
    return [el("h3", "No answer"), el("p", why), failure];
  }
  const { action, name, refusal, reward } = story.answer(step, seat);
  const legal = [story.farm(step, seat).legal_actions].flat().map(actionName);
  const mistake = mistakes.find((one) => one.step === step && one.seats.includes(seat));
  const followed = [...story.outcome(step, seat), ...story.outcome(step)].filter(({ kind }) => kind !== "refused");
  const fallback = story.notes[seat].get(step)?.fallback;
  const { stdout, stderr } = story.log(step, seat);
  return [
    el("h3", `It answered, at step ${step}`),
    el("pre.action", JSON.stringify(action)),
    refusal ? el("p.bad", refusal) : el("p", name),
    fallback && el("p.bad.fallback", `A fallback: ${fallback}`),
    el("p", "Its reward for the step: ", el("b.reward", gain(reward))),
    mistake && [el("h3", mistake.title), el("p.advice", mistake.detail)],
    followed.length > 0 && [
      el("h3", "What followed"),
      el(
        "ul.followed",
        followed.map((event) => el("li", describeEvent(event))),
      ),
    ],
    stdout && [el("h3", "It printed"), logText(stdout)],
    stderr && [el("h3", "Its error output"), logText(stderr)],
    [el("h3", "It could choose from"), el("p.muted", legal.join(", "))],
  ];
}

function logText(text) {
  return el("pre.log", { tabindex: 0 }, String(text).slice(-LOG_CHARACTERS));
}
