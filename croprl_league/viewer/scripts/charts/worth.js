import { el, path, setText } from "../dom.js";
import { money, shortMoney } from "../format.js";
import { seatBadge, seatLabel } from "../icons.js";
import { extent, polyline, roundTicks, scale } from "../numbers.js";
import { caption, lane } from "./lane.js";

const PIN_RADIUS = 8;

/** Every farm's net worth, with a numbered pin on each line at the cursor. */
export function worthLane(story, player) {
  const seats = story.seats.filter((seat) => story.knows(seat));
  const height = seats.length > 4 ? 200 : 150;
  const series = story.seats.map((seat) => story.steps.map((_, step) => story.farm(step, seat).net_worth));
  const [low, high] = extent(seats.flatMap((seat) => series[seat]));
  const margin = Math.max(100, (high - low) * 0.03);
  const y = scale([low - margin, high + margin], [height - PIN_RADIUS, PIN_RADIUS]);
  const values = story.seats.map(() => el("b"));
  const legend = seats.map((seat) =>
    el(
      "button.bare.row",
      { type: "button", onclick: () => player.chooseSeat(seat) },
      seatLabel(story, seat),
      values[seat],
    ),
  );
  const pins = story.seats.map(seatBadge);
  let lines = [];
  let pinX = () => 0;

  function marks(x, width) {
    pinX = (step) => x(story.times[step]);
    lines = series.map((worths, seat) => {
      if (!story.knows(seat)) return undefined;
      const played = worths.slice(0, story.lastStepOf(seat) + 1);
      return path("line", polyline(played.map((worth, step) => [pinX(step), y(worth)])), { "data-seat": seat });
    });
    const ticks = roundTicks(low - margin, high + margin, 5);
    const grid = path("grid", ticks.map((tick) => `M0 ${y(tick)}H${width}`).join(""));
    return [grid, lines, ticks.map((tick) => caption("tick.margin", width + 5, y(tick) + 3, shortMoney(tick)))];
  }
  const { node, draw } = lane(
    "net-worth",
    height,
    legend,
    marks,
    seats.map((seat) => pins[seat]),
  );

  function show(step) {
    const placed = [];
    for (const { seat } of story.standings(step).filter((one) => story.knows(one.seat))) {
      const until = Math.min(step, story.lastStepOf(seat));
      const [left, top] = clearOfOthers([pinX(until), y(series[seat][until])], placed);
      placed.push([left, top]);
      setText(values[seat], money(series[seat][step]));
      pins[seat].style.translate = `${left}px ${top}px`;
      pins[seat].classList.toggle("chosen", seat === player.seat);
      lines[seat]?.classList.toggle("chosen", seat === player.seat);
    }
  }
  return { node, draw, show };
}

/** Moves a pin sideways until it hides none of the others. */
function clearOfOthers([left, top], others) {
  const width = 2 * PIN_RADIUS;
  const shift = left > 8 * width ? -width : width;
  const hidesOne = (x) => others.some(([otherX, otherY]) => Math.hypot(x - otherX, top - otherY) < width - 3);
  let x = left;
  while (hidesOne(x)) x += shift;
  return [x, top];
}
