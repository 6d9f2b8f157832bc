import { el, svg } from "../dom.js";

/** One row of the timeline: a label, and a chart whose marks `draw(x, width)` returns whenever the width changes. */
export function lane(name, height, label, draw, overlay) {
  const chart = svg("svg.chart", { height, "aria-hidden": true });
  return {
    node: el(`div.lane.${name}`, el("div.label", label), el("div.plotted", chart, overlay)),
    draw: (x, width) => chart.replaceChildren(svg("g", draw(x, width))),
  };
}

export function box(classes, left, right, top, bottom, ...parts) {
  const size = { x: left, y: top, width: Math.max(1, right - left), height: Math.max(0, bottom - top) };
  return svg(`rect.${classes}`, size, ...parts);
}

export const caption = (classes, x, y, text) => svg(`text.${classes}`, { x, y }, text);

export const hint = (text) => svg("title", text);

/** Explains a chart's marks. `keys` maps each mark's name to its words. */
export function chartLegend(keys) {
  return el(
    "div.legend",
    Object.entries(keys).map(([name, words]) => el("span.key", el(`i.key-${name}`), words)),
  );
}

export function laneHeading(title, keys) {
  return { node: el("div.lane-heading", el("h2", title), chartLegend(keys)) };
}
