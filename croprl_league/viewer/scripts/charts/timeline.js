import { el } from "../dom.js";
import { monthName, sentenceCase, yearNumber } from "../format.js";
import { range, scale } from "../numbers.js";
import { seasonOf } from "../village/sky.js";
import { box, caption, hint, lane, laneHeading } from "./lane.js";
import { MARKET_KEYS, marketLane } from "./market.js";
import { stripLane } from "./strips.js";
import { worthLane } from "./worth.js";

const SHORTEST_AXIS_MONTHS = 6;

/** Every chart over time, on one axis and under one cursor. */
export function timelineView(story, player) {
  const span = Math.max(story.finished ? 1 : SHORTEST_AXIS_MONTHS, story.month(story.last) + 1);
  const lanes = [
    axisLane(span, el("h2", "Net worth")),
    worthLane(story, player),
    laneHeading("Fields", { rot: "rotting" }),
    ...story.seats.map((seat) => stripLane(story, seat)),
    laneHeading("Market", MARKET_KEYS),
    ...story.crops.map((crop) => marketLane(story, crop)),
    axisLane(span),
  ];
  const cursor = el("div.cursor");
  const track = el("div.track", cursor);
  const node = el(
    "section.card.timeline",
    el(
      "div.lanes",
      lanes.map((row) => row.node),
      track,
    ),
  );

  function show(step) {
    cursor.style.translate = `${(100 * story.times[step]) / span}%`;
    for (const row of lanes) row.show?.(step);
  }

  let drawnWidth = 0;
  const resizes = new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width === drawnWidth) return;
    drawnWidth = contentRect.width;
    for (const row of lanes) row.draw?.(scale([0, span], [0, drawnWidth]), drawnWidth);
    show(player.step);
  });
  resizes.observe(track);

  onChartDrag(node, (clientX) => {
    const { left, width } = track.getBoundingClientRect();
    player.visit(nearestStep(story.times, (span * (clientX - left)) / width));
  });
  return { node, show, close: () => resizes.disconnect() };
}

function nearestStep(times, time) {
  return times.reduce((best, other, step) => (Math.abs(other - time) < Math.abs(times[best] - time) ? step : best), 0);
}

/** A finger that only scrolls the page must not move the cursor, so touch seeks on a tap or a sideways drag. */
function onChartDrag(node, seek) {
  node.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.target.closest(".chart")) return;
    node.setPointerCapture(event.pointerId);
    if (event.pointerType !== "touch") seek(event.clientX);
  });
  node.addEventListener("pointermove", (event) => {
    const scrolling = event.pointerType === "touch" && Math.abs(event.movementY) >= Math.abs(event.movementX);
    if (node.hasPointerCapture(event.pointerId) && !scrolling) seek(event.clientX);
  });
  node.addEventListener("pointerup", (event) => node.hasPointerCapture(event.pointerId) && seek(event.clientX));
}

function axisLane(span, label) {
  return lane("axis", 24, label, (x) => {
    const every = [1, 3, 12, 24, 60, 120, 240].find((months) => x(months) >= 52) ?? 1200;
    const labelled = range(span).filter((month) => month % every === 0 && x(span) - x(month) >= 36);
    const name = (month) => (month % 12 ? monthName(month).slice(0, 3) : `Year ${yearNumber(month)}`);
    const seasons = range(x(1) >= 1 ? span : 0).map((month) => {
      const season = seasonOf(month);
      return box("season-band", x(month), x(month + 1), 18, 22, { "data-season": season }, hint(sentenceCase(season)));
    });
    const ticks = labelled.map((month) => [
      box("notch", x(month), x(month), 4, 22),
      caption(month % 12 ? "tick" : "tick.year", x(month) + 4, 13, name(month)),
    ]);
    return [seasons, ticks.flat()];
  });
}
