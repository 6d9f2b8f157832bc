// What happened over the whole game, worked out once from the steps.

import { GAME } from "../game.js";

const GLUT_DISCOUNT = -0.2;

/** Every clearing of one crop at which something was sold. */
export function clearingsOf(story, crop) {
  const name = GAME.cropNames[crop];
  return story.monthEnds.flatMap((step) => {
    const { tons, price } = story.world(step).market.last_clearing[name];
    if (!tons) return [];
    const spot = story.spot(step - 1, crop);
    const backlog = story.world(step - 1).market.backlog[name];
    const premium = price / spot - 1;
    const sellers = story.seats.filter((seat) => soldAt(story, step, seat, crop));
    const supply = tons + backlog;
    const glut = premium <= GLUT_DISCOUNT;
    return [{ step, month: story.month(step - 1), crop, tons, backlog, supply, price, spot, premium, sellers, glut }];
  });
}

// A sale in a month's last step is cleared at once, so no observation ever shows it as queued.
function soldAt(story, step, seat, crop) {
  if (!story.answered(step, seat)) return false;
  const before = story.farm(step - 1, seat);
  const deed = story.deed(step, seat);
  const closing = story.finished && step === story.last;
  const fromField = before.active_crop_type === crop && (closing || deed === "HARVEST_SELL");
  const fromStore = before.stored_crop_type === crop && (closing || emptiesStore(story, step, seat));
  return fromField || fromStore || before.queued_tons[GAME.cropNames[crop]] > 0;
}

/** Whether this step's action queued what was in the store. */
export function emptiesStore(story, step, seat) {
  const deed = story.deed(step, seat);
  const harvested = deed === "HARVEST_STORE" && story.farm(step - 1, seat).expected_yield_potential > 0;
  return harvested || deed === "SELL_INVENTORY";
}

/** The first step of each month, with that month's market. */
export function monthsOf(story, crop) {
  const name = GAME.cropNames[crop];
  return [0, ...story.monthEnds.filter((step) => story.month(step) > story.month(step - 1))].map((step) => {
    const world = story.world(step);
    const { level = 0, phase } = world.market.hype[name] ?? {};
    const shock = Number(world.secret?.shocks?.[name] ?? 0);
    return { step, month: world.months_elapsed, spot: story.spot(step, crop), hype: Number(level), phase, shock };
  });
}

/** Each stay of a crop in one field: the steps at which it was planted, began to rot if it did, and went. */
export function plantingsOf(story, seat) {
  const plantings = [];
  const end = story.exits[seat]?.step ?? story.last;
  for (let step = 0; step <= end; step++) {
    const { active_crop_type: crop, crop_age_months: age } = story.farm(step, seat);
    const standing = step > 0 && story.farm(step - 1, seat).active_crop_type;
    if (standing) plantings.at(-1).to = step;
    if (crop && crop !== standing) plantings.push({ crop, from: step, to: step });
    if (crop && age > cropRules(story, crop).growthMonths) plantings.at(-1).rotFrom ??= step;
  }
  return plantings;
}

export function postsOf(story) {
  return story.steps.flatMap((_, step) =>
    story.seats
      .filter((seat) => story.deed(step, seat) === "POST_MESSAGE")
      .map((seat) => {
        const post = story.world(step).forum.findLast(({ player }) => player === seat);
        return { step, seat, text: String(post?.text ?? "") };
      }),
  );
}

export function cropRules(story, crop) {
  return story.config.cropParams[GAME.cropNames[crop]];
}
