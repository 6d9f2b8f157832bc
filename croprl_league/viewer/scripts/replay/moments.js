// The turning points of a game. Each is {kind, step, month, seats, title, detail}.

import { change, cropLabel, money, plural, tonnage } from "../format.js";
import { CROP_IDS } from "../game.js";
import { clearingsOf, cropRules, emptiesStore, monthsOf, plantingsOf } from "./history.js";

export const MOMENT_KINDS = {
  crash: { label: "Crashes", symbol: "warning" },
  bankruptcy: { label: "Bankruptcies", symbol: "bank" },
  glut: { label: "Gluts", symbol: "fall" },
  spoilage: { label: "Spoilage", symbol: "bin" },
  illegal: { label: "Illegal", symbol: "illegal" },
  lead: { label: "Lead", symbol: "crown" },
  shock: { label: "Shocks", symbol: "bolt" },
  hype: { label: "Hype", symbol: "flame" },
};

const LASTING_LEAD_MONTHS = 4;

export function momentsOf(story) {
  const finders = [spoiledStores, rottenCrops, illegalActions, departures];
  const outcomes = [
    ...story.seats.flatMap((seat) => finders.flatMap((find) => find(story, seat))),
    ...CROP_IDS.flatMap((crop) => gluts(story, crop)),
    ...leadChanges(story),
  ];
  const news = CROP_IDS.flatMap((crop) => marketMoves(story, crop));
  // One step both ends a month, with its outcomes, and opens the next, with its news.
  return [
    ...outcomes.map((outcome) => ({ ...outcome, month: story.monthOfAction(outcome.step) })),
    ...news.map((item) => ({ ...item, month: story.month(item.step) })),
  ].sort((a, b) => a.step - b.step);
}

function moment(kind, step, seats, title, detail) {
  return { kind, step, seats, title, detail };
}

export function describeClearing({ tons, backlog, price, spot }) {
  const unsold = backlog >= 0.05 ? `, on a backlog of ${tonnage(backlog)},` : "";
  return `${tonnage(tons)}${unsold} sold at ${money(price)} against a spot of ${money(spot)}.`;
}

function gluts(story, crop) {
  return clearingsOf(story, crop)
    .filter(({ glut }) => glut)
    .map((sale) => {
      const title = `${cropLabel(crop)} glut, ${change(sale.premium)}`;
      return moment("glut", sale.step, sale.sellers, title, describeClearing(sale));
    });
}

function marketMoves(story, crop) {
  return monthsOf(story, crop).flatMap(({ step, spot, phase, shock }, index, months) => {
    const detail = `Spot is ${money(spot)}.`;
    const peaked = phase === "PEAK" && months[index - 1]?.phase !== "PEAK";
    return [
      shock && moment("shock", step, [], `${cropLabel(crop)} demand shock, ${change(shock)}`, detail),
      peaked && moment("hype", step, [], `${cropLabel(crop)} hype peaks`, detail),
    ].filter(Boolean);
  });
}

function spoiledStores(story, seat) {
  return story.monthEnds.flatMap((step) => {
    const { stored_crop_type: crop, stored_amount: tons, stored_age_months: age } = story.farm(step - 1, seat);
    const spoiled = crop && age >= story.config.maxStorageAge;
    if (!spoiled || !story.answered(step, seat) || emptiesStore(story, step, seat)) return [];
    const detail = `${tonnage(tons)}, worth ${money(tons * story.spot(step - 1, crop))} at spot, was stored too long.`;
    return [moment("spoilage", step, [seat], `${cropLabel(crop)} spoils in store`, detail)];
  });
}

function rottenCrops(story, seat) {
  return plantingsOf(story, seat)
    .filter(({ rotFrom }) => rotFrom !== undefined)
    .map(({ crop, rotFrom }) => {
      const detail = `It was ripe after ${plural(cropRules(story, crop).growthMonths, "month")}, and was not harvested.`;
      return moment("spoilage", rotFrom, [seat], `${cropLabel(crop)} rots in the field`, detail);
    });
}

/** A bot that is stuck repeats one mistake, so a run of the same refusal is one moment. */
function illegalActions(story, seat) {
  const runs = [];
  for (let step = 1; step <= story.last; step++) {
    const reason = story.answered(step, seat) && story.farm(step, seat).last_action_error;
    const run = runs.at(-1);
    if (run?.reason === reason && run.step + run.count === step) run.count++;
    else if (reason) runs.push({ step, reason, count: 1 });
  }
  return runs.map(({ step, reason, count }) => {
    const title = count > 1 ? `${count} illegal actions in a row` : "Illegal action";
    return moment("illegal", step, [seat], title, String(reason));
  });
}

function departures(story, seat) {
  const exit = story.exits[seat];
  if (!exit) return [];
  const title = `${story.names[seat]}: ${exit.label.toLowerCase()}`;
  const lastLine = exit.message.split("\n").at(-1).slice(0, 300);
  if (exit.failed) return [moment("crash", exit.step, [seat], title, lastLine || "Its farm is frozen.")];
  const detail = `Cash was below zero at two month ends in a row, and ended at ${money(story.farm(exit.step, seat).cash_balance)}.`;
  return [moment("bankruptcy", exit.step, [seat], title, detail)];
}

/** Leads swap with every harvest, so only one that lasts, or that wins the game, counts. */
function leadChanges(story) {
  const leaders = story.monthEnds.map((step) => {
    const [first, second] = story.standings(step);
    return second?.rank > 1 ? first : undefined;
  });
  const changes = [];
  leaders.forEach((leader, index) => {
    const lasts = leaders.slice(index, index + LASTING_LEAD_MONTHS).every((later) => later?.seat === leader?.seat);
    if (!leader || !lasts || leader.seat === changes.at(-1)?.seats[0]) return;
    const title = `${story.names[leader.seat]} takes the lead`;
    changes.push(moment("lead", story.monthEnds[index], [leader.seat], title, `Its score is ${money(leader.score)}.`));
  });
  return changes;
}
