import { path, svg } from "../dom.js";
import { cropLabel, shortDate } from "../format.js";
import { seatLabel } from "../icons.js";
import { plantingsOf } from "../replay/history.js";
import { box, caption, hint, lane } from "./lane.js";

const STRIP_HEIGHT = 18;
const LETTER_WIDTH = 5.8;

/** What grew when in one field. */
export function stripLane(story, seat) {
  const plantings = plantingsOf(story, seat);
  const exit = story.exits[seat];
  return lane("strip", STRIP_HEIGHT, seatLabel(story, seat), (x, width) => {
    const at = (step) => x(story.times[step]);
    return [
      box("bare-ground", 0, exit ? at(story.lastStepOf(seat)) : width, 1, STRIP_HEIGHT - 1, { rx: 3 }),
      plantings.map((planting) => plantingBar(story, seat, planting, at)),
      exit && caption("exit", Math.min(at(story.lastStepOf(seat)) + 4, width - 56), 13, exit.label),
    ];
  });
}

/** An event shows in the observation after its step. */
function plantingBar(story, seat, { crop, from, to, rotFrom }, at) {
  const name = cropLabel(crop);
  const [left, right] = [at(from + 1), at(to === undefined ? story.lastStepOf(seat) : to + 1)];
  const room = (rotFrom === undefined ? right : at(rotFrom + 1)) - left;
  const label = [name, name.slice(0, 3), name.slice(0, 2)].find(
    (text) => text.length * LETTER_WIDTH <= room - (text.length > 2 ? 5 : 0),
  );
  return svg(
    "g.planting",
    { "data-crop": crop },
    hint(
      `${name}, ${shortDate(story.month(from))} to ${shortDate(story.month(to ?? story.exits[seat]?.step ?? story.last))}`,
    ),
    box("stay", left, right, 1, STRIP_HEIGHT - 1, { rx: 3 }),
    rotFrom !== undefined && path("rot", `M${at(rotFrom + 1)} ${STRIP_HEIGHT / 2}H${right}`),
    label && caption("crop-name", left + room / 2, 12.5, label),
  );
}
