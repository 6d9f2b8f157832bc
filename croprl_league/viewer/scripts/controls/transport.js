import { el, path, redrawn, setText, svg } from "../dom.js";
import { shortDate } from "../format.js";
import { icon, iconButton } from "../icons.js";
import { MOMENT_KINDS } from "../replay/moments.js";
import { SPEEDS } from "./player.js";

/** The bar with the play button and the slider. */
export function transportView(story, player, moments) {
  const toggle = el("button.play", { type: "button", onclick: () => player.toggle() });
  const slider = el("input", { type: "range", max: story.last, "aria-label": "Step" });
  slider.addEventListener("input", () => player.visit(slider.valueAsNumber));
  const speed = el(
    "select",
    { "aria-label": "Speed" },
    SPEEDS.map((value) => el("option", { value }, `${value}×`)),
  );
  speed.addEventListener("change", () => {
    player.setSpeed(Number(speed.value));
    speed.blur(); // or Space would open it again
  });
  const [date, position] = [el("b"), el("span.position")];
  const node = el(
    "nav.transport",
    { "aria-label": "Playback" },
    el(
      "div.buttons",
      iconButton("monthBack", "Previous month", () => player.previousMonth()),
      iconButton("stepBack", "Previous step", () => player.stepBy(-1)),
      toggle,
      iconButton("stepOn", "Next step", () => player.stepBy(1)),
      iconButton("monthOn", "Next month", () => player.nextMonth()),
    ),
    el("div.scrubber", momentTicks(story, moments), slider),
    el("div.clock", date, position),
    speed,
  );
  const showToggle = redrawn(toggle, (playing) => {
    const label = playing ? "Pause" : "Play";
    return [{ title: label, "aria-label": label }, icon(label.toLowerCase())];
  });

  function show(step) {
    showToggle(player.playing);
    slider.value = step;
    slider.style.setProperty("--share", step / (story.last || 1));
    slider.setAttribute("aria-valuetext", `Step ${step}, ${shortDate(story.month(step))}`);
    speed.value = player.speed;
    setText(date, shortDate(story.month(step)));
    setText(position, `Step ${step} / ${story.last}`);
  }
  return { node, show };
}

function momentTicks(story, moments) {
  const ticks = Object.keys(MOMENT_KINDS).map((kind) => {
    const marks = moments.filter((moment) => moment.kind === kind).map(({ step }) => `M${step} 0v1`);
    return path("moment-ticks", marks.join(""), { "data-kind": kind });
  });
  const frame = { viewBox: `0 0 ${story.last || 1} 1`, preserveAspectRatio: "none", "aria-hidden": true };
  return svg("svg", frame, ticks.reverse()); // the gravest on top
}
