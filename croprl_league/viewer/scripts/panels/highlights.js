import { card, el } from "../dom.js";
import { shortDate } from "../format.js";
import { icon, seatBadge } from "../icons.js";
import { MOMENT_KINDS } from "../replay/moments.js";
import { feedView } from "./feed.js";

/** The key moments, all of them or one kind. */
export function highlightsView(story, player, moments) {
  const kinds = Map.groupBy(moments, ({ kind }) => kind);
  if (story.info.mistakes) kinds.set("mistake", kinds.get("mistake") ?? []); // a page with a review opens on it
  let listed = kinds.get("mistake") ?? moments;
  const visit = (moment) => moment && player.visit(moment.step, moment.seats[0]);
  const whenEmpty = story.info.mistakes ? "The review found no clear mistake." : "Nothing out of the ordinary happens.";
  const feed = feedView((moment) => momentRow(story, moment), visit, whenEmpty);

  function filterButton(label, subset) {
    const onclick = () => {
      listed = subset;
      for (const other of filters) other.setAttribute("aria-pressed", other === button);
      feed.show(listed, player.step);
    };
    const attributes = { type: "button", "aria-pressed": subset === listed, onclick };
    const button = el("button.chip", attributes, label, " ", el("span.count", subset.length));
    return button;
  }
  const filters = [
    filterButton("All", moments),
    ...Object.entries(MOMENT_KINDS).flatMap(([kind, { label }]) =>
      kinds.has(kind) ? filterButton(label, kinds.get(kind)) : [],
    ),
  ];

  return {
    node: card("moments", "Key moments", moments.length > 0 && el("div.chips", filters), feed.node),
    show: (step) => feed.show(listed, step),
    next: () => visit(listed.find(({ step }) => step > player.step)),
    previous: () => visit(listed.findLast(({ step }) => step < player.step)),
  };
}

function momentRow(story, { kind, step, seats, title, detail }) {
  return [
    el("span.emblem", { "data-kind": kind }, icon(MOMENT_KINDS[kind].symbol)),
    el("span.row", el("b", title), el("time", shortDate(story.month(step)))),
    el(
      "span.detail",
      seats.map((seat) => el("span", { title: story.names[seat] }, seatBadge(seat))),
      detail,
    ),
  ];
}
