// Release 0.1.0 recorded no events. Python plays such a game again to get them, but a file can reach the page
// unread by Python, as a dropped one does. For those alone, this rebuilds the events that rules 1.0.0 leave no doubt
// of. A test holds it to the simulator's.

import { actionName } from "../game.js";

export const CROPS_OF_0_1_0 = ["CORN", "WHEAT", "CHICKPEA", "MATCHA", "QUINOA", "TURMERIC"];

/** As `recordedEvents`, but without the rain, the store's and the queue's movements, or the tons of each farm. */
export function rebuiltEvents({ steps, configuration }) {
  return steps.slice(1).flatMap((after, step) => {
    const before = steps[step];
    const [was, now] = [before[0].observation, after[0].observation];
    const asked = before.map((_, seat) => seat).filter((seat) => before[seat].status === "ACTIVE");
    // The calendar stays put at the last month end. A game whose last bots all failed stops without one.
    const closing = now.slots_left === 0 && asked.some((seat) => after[seat].reward !== null);
    const monthEnds = closing || now.months_elapsed > was.months_elapsed;
    const village = monthEnds ? villageEvents(was, now) : [];
    const turn = { was, now, monthEnds, closing, village, configuration };
    const own = asked.flatMap((seat) =>
      farmEvents(before[seat].observation, after[seat], seat, turn).map((event) => ({ ...event, seat })),
    );
    return [...own, ...village].map((event) => ({ ...event, step }));
  });
}

function villageEvents(was, now) {
  const moved = now.months_elapsed > was.months_elapsed;
  const perCrop = CROPS_OF_0_1_0.flatMap((crop, index) => {
    const { tons, price } = now.market.last_clearing[crop];
    const [spot, backlog] = [was[`market_price_crop_${index + 1}`], was.market.backlog[crop]];
    const [phase, change] = [now.market.hype[crop]?.phase, Number(now.secret?.shocks?.[crop])];
    return [
      tons > 0 && { kind: "cleared", crop, tons, price, spot, backlog },
      phase !== was.market.hype[crop]?.phase && { kind: "hype", crop, phase },
      moved && change && { kind: "shock", crop, change },
    ];
  });
  return [{ kind: "month_ended" }, ...perCrop.filter(Boolean)];
}

function farmEvents(farm, { action, status, reward, observation: next }, seat, turn) {
  if (reward === null) return [{ kind: "forfeited", status }];
  const { was, now, monthEnds, village, configuration } = turn;
  const played = next.last_action_error ? "" : (actionName(action) ?? "");
  const [standing, stored] = [farm.active_crop_type, farm.stored_crop_type].map((id) => CROPS_OF_0_1_0[id - 1]);
  const planted = CROPS_OF_0_1_0.find((crop) => played === `PLANT_${crop}`);
  const inField = played.startsWith("HARVEST") ? undefined : (standing ?? planted);
  const sellsAll = turn.closing && !next.active_crop_type && !next.stored_crop_type;
  const reaped = farm.expected_yield_potential > 0 && played.startsWith("HARVEST");
  const emptied = played === "SELL_INVENTORY" || (reaped && played === "HARVEST_STORE");
  const spoils = monthEnds && stored && !emptied && farm.stored_age_months >= configuration.maxStorageAge;
  const monthsPastRipe = inField && farm.crop_age_months - configuration.cropParams[inField].growthMonths;
  const offered = [
    ...Object.keys(farm.queued_tons),
    reaped && (played === "HARVEST_SELL" || (sellsAll && configuration.maxStorageAge > 0)) && standing,
    (emptied || (sellsAll && !spoils)) && stored,
    sellsAll && monthsPastRipe < 1 && inField,
  ];
  const spot = was[`market_price_crop_${farm.stored_crop_type}`];
  return [
    next.last_action_error && { kind: "refused", message: next.last_action_error },
    played === "POST_MESSAGE" && { kind: "posted", text: now.forum.findLast((post) => post?.player === seat)?.text },
    planted && { kind: "planted", crop: planted },
    monthEnds && monthsPastRipe === 0 && { kind: "rotting", crop: inField },
    spoils && { kind: "spoiled", crop: stored, tons: farm.stored_amount, spot },
    (standing ?? planted) && !next.active_crop_type && { kind: "harvested", crop: standing ?? planted },
    ...village.map(
      ({ kind, crop, price }) => kind === "cleared" && offered.includes(crop) && { kind: "sold", crop, price },
    ),
    !now.farms[seat]?.active && { kind: "bankrupt", cash: next.cash_balance },
  ].filter(Boolean);
}
