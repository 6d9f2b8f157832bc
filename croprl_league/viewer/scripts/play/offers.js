// Each legal action as its button shows it: {action, key, symbol or crop, label, cost, notes}. `cost` < 0 brings cash in.

import { cropLabel, money, percent, plural, tonnage } from "../format.js";
import { actionName } from "../game.js";
import { range } from "../numbers.js";
import { seasonOf } from "../village/sky.js";

export function offersOf(story) {
  const seen = story.seen(story.last, story.you);
  const legal = seen.legal_actions.map(actionName);
  const offers = [...story.crops.map((crop) => plantingOffer(story, seen, crop)), ...workOffers(story, seen)];
  return offers.filter(({ action }) => legal.includes(action));
}

function plantingOffer(story, seen, crop) {
  const id = story.crops.indexOf(crop) + 1;
  const { growthMonths, baseYieldTons, optimalSeasons } = story.cropRules(crop);
  const inSeason = range(growthMonths).filter((later) =>
    optimalSeasons.includes(seasonOf(seen.months_elapsed + later)),
  );
  const rivals = seen.farms.filter((farm) => farm.active && farm.active_crop_type === id).length;
  const tooLate = seen.months_elapsed + growthMonths > story.config.maxMonths;
  const timing = inSeason.length === growthMonths ? "good" : "bad";
  return {
    action: `PLANT_${crop}`,
    key: String(id),
    crop,
    label: cropLabel(crop),
    cost: seen[`cost_seed_${id}`],
    notes: [
      { text: `Up to ${baseYieldTons} t, now ${money(story.spot(story.last, crop))} a ton` },
      tooLate
        ? { text: "Can't ripen in time", tone: "bad" }
        : { text: `In season ${inSeason.length} of ${plural(growthMonths, "month")}`, tone: timing },
      rivals > 0 && { text: `Grown by ${plural(rivals, "rival")}`, tone: "bad" },
    ].filter(Boolean),
  };
}

function workOffers(story, seen) {
  const { config } = story;
  const [standing, stored] = [story.crop(seen.active_crop_type), story.crop(seen.stored_crop_type)];
  const rules = story.cropRules(standing) ?? {};
  const atSpot = (tons, crop) => `${tonnage(tons)}, ${money(tons * story.spot(story.last, crop))} at spot`;
  const harvest = seen.expected_yield_potential * rules.baseYieldTons;
  const unripe = seen.crop_age_months < rules.growthMonths && { text: "Not ripe yet", tone: "bad" };
  const offer = (action, key, symbol, label, cost, ...notes) => ({
    ...{ action, key, symbol, label, cost },
    notes: notes.filter(Boolean).map((note) => (note.text ? note : { text: note })),
  });
  const rise = (now, by, most) =>
    now < most ? `${now.toFixed(2)} to ${Math.min(most, now + by).toFixed(2)}` : "is full";
  const water = `Water ${rise(seen.current_water_level, rules.irrigateAmount, rules.optimalWaterLevel)}`;
  const soil = `Soil ${rise(seen.soil_nitrogen, config.fertilizeNitrogenBoost, 1)}`;
  const [keeps, rate] = [plural(config.maxStorageAge, "month"), percent(seen.current_interest_rate)];
  return [
    offer("IRRIGATE", "i", "drop", "Irrigate", seen.cost_irrigate, water),
    offer("FERTILIZE", "f", "sack", "Fertilize", seen.cost_fertilize, soil),
    offer("HARVEST_SELL", "h", "sell", "Harvest, sell", 0, standing && atSpot(harvest, standing), unripe),
    offer(
      "HARVEST_STORE",
      "s",
      "store",
      "Harvest, store",
      0,
      `Keeps ${keeps}`,
      stored && "Sells the old store",
      unripe,
    ),
    offer("SELL_INVENTORY", "x", "sell", "Sell the store", 0, stored && atSpot(seen.stored_amount, stored)),
    offer("TAKE_LOAN", "l", "bank", "Take a loan", -config.loanChunk * seen.inflation_factor, `At ${rate} a year`),
    offer("REPAY_LOAN", "r", "bank", "Repay the loan", seen.current_debt),
  ];
}
