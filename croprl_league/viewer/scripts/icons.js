import { el, svg } from "./dom.js";

// Outlines on a 24 by 24 grid.
export const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M8 5v14M16 5v14",
  stepBack: "M15 6l-6 6 6 6",
  stepOn: "M9 6l6 6-6 6",
  monthBack: "M11 6l-6 6 6 6M19 6l-6 6 6 6",
  monthOn: "M5 6l6 6-6 6M13 6l6 6-6 6",
  link: "M9 15l6-6M11 6l1.5-1.5a4.5 4.5 0 0 1 7 7L18 13M13 18l-1.5 1.5a4.5 4.5 0 0 1-7-7L6 11",
  open: "M3 19V5h6l2 3h8v3M3 19l3-8h16l-3 8z",
  theme: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z",
  keys: "M2 6h20v12H2zM6 10h.1M10 10h.1M14 10h.1M18 10h.1M8 14h8",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  close: "M6 6l12 12M18 6L6 18",
  wait: "M12 3a9 9 0 1 0 .1 0zM12 7v5l3 2",
  sprout: "M12 21V11M12 14C6 14 4 11 4 7c5 0 8 2 8 7M12 11c0-5 3-7 8-7 0 4-2 7-8 7",
  drop: "M12 3c4 5 6.5 8 6.5 11.5a6.5 6.5 0 0 1-13 0C5.5 11 8 8 12 3z",
  sack: "M9 7L7 3h10l-2 4c4 3 5 7 5 10 0 3-2 4-8 4s-8-1-8-4c0-3 1-7 5-10zh6",
  store: "M5 21V10a7 7 0 0 1 14 0v11zM5 11h14M5 16h14",
  sell: "M2 5h3l3 11h11l2-8H6M9 20h.1M18 20h.1",
  bank: "M3 9l9-6 9 6zM6 13v4M12 13v4M18 13v4M3 21h18",
  post: "M4 4h16v12H11l-5 4v-4H4z",
  illegal: "M12 3a9 9 0 1 0 .1 0zM6 6l12 12",
  fall: "M3 6l7 7 4-4 7 8M21 11v6h-6",
  bolt: "M13 2L5 14h6l-1 8 9-12h-6z",
  flame: "M12 2c1 5 7 7 7 13a7 7 0 0 1-14 0c0-2 1-4 3-6 0 2 1 3 2 3 0-4 0-7 2-10z",
  bin: "M4 7h16M9 7V3h6v4M6 7l1 14h10l1-14",
  warning: "M12 3L2 20h20zM12 10v4M12 17h.1",
  crown: "M4 19L2 7l6 4 4-7 4 7 6-4-2 12z",
  bulb: "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zM10 21h4",
  save: "M12 3v12M7 11l5 5 5-5M4 20h16",
  help: "M12 3a9 9 0 1 0 .1 0zM9.5 9.5a2.5 2.5 0 1 1 3.6 2.2c-.8.5-1.1 1-1.1 1.8M12 17h.1",
  flag: "M5 21V4h14l-3 4.5 3 4.5H5",
  rain: "M7 15a4.5 4.5 0 0 1 0-9 6 6 0 0 1 11 1 4 4 0 0 1 0 8zM8 19l-1 2M13 19l-1 2M18 19l-1 2",
};

export function icon(name) {
  return svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: ICONS[name] }));
}

export function iconButton(name, label, onclick) {
  return el("button.quiet", { type: "button", title: label, "aria-label": label, onclick }, icon(name));
}

export function popoverButton(name, label, popovertarget) {
  return el("button.quiet", { type: "button", title: label, "aria-label": label, popovertarget }, icon(name));
}

/** A seat is always shown by its number as well as its colour. */
export function seatBadge(seat) {
  return el("span.badge", { "data-seat": seat }, seat);
}

export function seatLabel(story, seat) {
  return el("span.who", seatBadge(seat), el("bdi.name", { title: story.names[seat] }, story.names[seat]));
}
