import { el } from "../dom.js";

const SHORTCUTS = [
  ["Space", "Play or pause"],
  ["← →", "One step"],
  ["Shift ← →", "One month"],
  ["Home End", "The start or the end"],
  ["P N", "The previous or next key moment"],
  ["− +", "Slower or faster"],
  ["0…7", "Look inside that seat's bot"],
];

export function shortcutsPanel() {
  const rows = SHORTCUTS.map(([keys, effect]) => [
    el(
      "dt",
      keys.split(" ").map((key) => el("kbd", key)),
    ),
    el("dd", effect),
  ]);
  return el("div.card.shortcuts", { popover: "", id: "shortcuts" }, el("h2", "Keys"), el("dl", rows));
}

// A box that scrolls keeps the arrow keys only if it was reached by Tab, and not if it was clicked.
let tabbedTo = false;
addEventListener("pointerdown", () => {
  tabbedTo = false;
});

export function handleKey(event, player, highlights) {
  if (event.key === "Tab") tabbedTo = true;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === " " && event.target.matches("button, select")) return;
  if (event.key.startsWith("Arrow") && event.target.matches(".wide, pre") && tabbedTo) return;
  const actions = {
    " ": () => player.toggle(),
    arrowleft: () => (event.shiftKey ? player.previousMonth() : player.stepBy(-1)),
    arrowright: () => (event.shiftKey ? player.nextMonth() : player.stepBy(1)),
    home: () => player.visit(0),
    end: () => player.visit(Infinity),
    p: highlights.previous,
    n: highlights.next,
    "-": () => player.setSpeed(player.speed / 2),
    "+": () => player.setSpeed(player.speed * 2),
    "=": () => player.setSpeed(player.speed * 2),
  };
  const action = /^\d$/.test(event.key) ? () => player.inspect(Number(event.key)) : actions[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
}

/** A button that was clicked gives up the focus, so that Space goes on playing and pausing. */
export function releaseClickedButton(event) {
  if (event.detail > 0) event.target.closest("button")?.blur();
}
