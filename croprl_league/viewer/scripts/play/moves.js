import { card, el } from "../dom.js";
import { gain, money, plural } from "../format.js";
import { actionName, GAME } from "../game.js";
import { icon } from "../icons.js";
import { cropIcon } from "../village/plants.js";
import { adviceOf } from "./guide.js";
import { offersOf } from "./offers.js";

/** The player's controls. Each has its key in `data-key`, and calls `move({action, message, until})`. */
export function movesView(story, move) {
  const seen = story.seen(story.last, story.you);
  const keyed = (key, order) => ({
    type: "button",
    "data-key": key,
    "aria-keyshortcuts": key,
    // The second half of a double click would land on whichever offer took the first one's place.
    onclick: ({ detail }) => (detail < 2 || order.action === "WAIT") && move(order),
  });
  const figure = (name, value) => el("div", el("dt", name), el("dd", value));
  return card(
    "moves",
    "Your move",
    el(
      "dl",
      figure("Month", `${seen.months_elapsed + 1} of ${story.config.maxMonths}`),
      figure("Actions left", seen.slots_left),
      figure("Cash", money(seen.cash_balance)),
      figure("Score", gain(story.steps[story.last][story.you].reward)),
    ),
    el("p.advice", adviceOf(story)),
    el(
      "div.waits",
      el("button.primary", keyed("e", { action: "WAIT", until: "month" }), "End the month", el("kbd", "E")),
      el(
        "button.offer",
        keyed("w", { action: "WAIT" }),
        { title: "Pass one action, and see what the others do" },
        "Wait a step",
        el("kbd", "W"),
      ),
    ),
    el(
      "div.offers",
      offersOf(story).map((offer) => el("button.offer", keyed(offer.key, { action: offer.action }), offerFace(offer))),
    ),
  );
}

function offerFace({ key, symbol, crop, label, cost, notes }) {
  return [
    el(
      "span.row",
      crop ? cropIcon(crop) : icon(symbol),
      el("b", crop ? `Plant ${label.toLowerCase()}` : label),
      el("kbd", key.toUpperCase()),
    ),
    el("span.cost", cost > 0 ? `Costs ${money(cost)}` : cost < 0 ? `Brings ${money(-cost)}` : "Free"),
    notes.map(({ text, tone = "muted" }) => el(`small.${tone}`, text)),
  ];
}

export function postForm(story, move) {
  const seen = story.seen(story.last, story.you);
  if (!seen.legal_actions.map(actionName).includes("POST_MESSAGE")) {
    return el(
      "p.muted.post",
      `You have posted ${plural(seen.posts_this_month, "time")} this month, which is the limit.`,
    );
  }
  const text = el("input", {
    "aria-label": "Your post",
    "data-key": "m",
    "aria-keyshortcuts": "m",
    placeholder: `SELL CORN 8 MONTH ${seen.months_elapsed + 4}`,
    maxlength: GAME.messageLength,
    required: "",
    autocomplete: "off",
  });
  function onsubmit(event) {
    event.preventDefault();
    text.blur(); // so that the keys play again
    move({ action: "POST_MESSAGE", message: text.value });
  }
  return el(
    "form.post",
    { onsubmit },
    text,
    el("button.offer", { type: "submit", title: "Free, but it takes an action" }, "Post"),
  );
}

export function retirePanel(move) {
  return el(
    "div.card.rules",
    { popover: "", id: "retire" },
    el("h2", "Skip to the end?"),
    el(
      "p",
      "Your farm waits through the months that are left, and still pays its bills. Then you get the replay and its review.",
    ),
    el(
      "div.waits",
      el("button.offer", { type: "button", popovertarget: "retire", autofocus: "" }, "Keep playing"),
      el(
        "button.primary",
        { type: "button", onclick: () => move({ action: "WAIT", until: "end" }) },
        "Skip to the end",
      ),
    ),
  );
}
