// What a new player needs to be told: the rules in brief, and what the farm needs now.

import { el } from "../dom.js";
import { money, plural } from "../format.js";

export function rulesPanel({ config }) {
  const rules = [
    [
      "Grow richer than your rivals.",
      `Your score is the net worth that you gain in ${plural(config.maxMonths, "month")}: cash, goods and land, less debt.`,
    ],
    [
      "Plant, tend, harvest.",
      "A crop grows best in its own seasons, in wet and rich soil. Harvest it as soon as it is ripe: a month later, half has rotted.",
    ],
    [
      "Everyone sells into one market.",
      "You are paid at the month end. The more of a crop that is sold, the less each ton fetches, for months. So grow what your rivals don't, or store it and sell later.",
    ],
    [
      `You have ${plural(config.actionSlots, "action")} a month.`,
      "All farms move at once. End the month when you have nothing more to do.",
    ],
    [
      "Keep some cash.",
      `Bills start at ${money(config.monthlyFixedCost)} a month. Two month ends in a row below zero make you bankrupt.`,
    ],
    ["Talk is cheap.", "Rivals see your crop and your posts, and nothing else. A post need not be true."],
  ];
  return el(
    "div.card.rules",
    { popover: "", id: "rules" },
    el("h2", "How to play"),
    el(
      "ol",
      rules.map(([rule, more]) => el("li", el("b", rule), " ", more)),
    ),
    el("p.muted.keys", "Every button shows its key. M writes a post, and ? shows this again."),
    el("button.primary", { type: "button", popovertarget: "rules", autofocus: "" }, "To the farm"),
  );
}

/** The most pressing fact about the farm. It says what will happen, and leaves the choice to the player. */
export function adviceOf(story) {
  const seen = story.seen(story.last, story.you);
  const { config } = story;
  const crop = story.crop(seen.active_crop_type);
  const [name, rules] = [crop?.toLowerCase(), story.cropRules(crop)];
  if (seen.months_elapsed === config.maxMonths - 1)
    return "This is the last month. At its end, your crop and your store are sold for you.";
  if (seen.months_overdrawn > 0 && seen.cash_balance < 0)
    return "You are overdrawn. Sell something or take a loan, or you are bankrupt at this month end.";
  if (seen.stored_crop_type && seen.stored_age_months >= config.maxStorageAge)
    return "Your store spoils at this month end, unless you sell it.";
  if (!crop) return "Your field is empty. Plant a crop that is in season, and that your rivals aren't growing.";
  if (seen.crop_age_months > rules.growthMonths) return `Your ${name} is rotting. Harvest it to clear the field.`;
  if (seen.crop_age_months === rules.growthMonths)
    return `Your ${name} is ripe. Harvest it this month, or half will rot.`;
  const left = `Your ${name} is ripe in ${plural(rules.growthMonths - seen.crop_age_months, "month")}.`;
  const water = Math.max(0, seen.current_water_level + seen.expected_rainfall - rules.waterUtilised);
  if (water < 0.7 * rules.optimalWaterLevel && seen.current_water_level < rules.optimalWaterLevel)
    return `${left} Too little rain is forecast: irrigating would help it grow.`;
  if (seen.soil_nitrogen < (1 + rules.minimumNitrogen) / 2)
    return `${left} The soil is thin: fertilizing would help it grow.`;
  return `${left} End the month to let it grow.`;
}
