// The simulator's own account of a game. A replay keeps what followed the answers of step k in steps[k + 1].

import { change, cropLabel, money, percent, tonnage } from "../format.js";

const amountOf = ({ tons, crop }) => (tons === undefined ? "" : `${tonnage(tons)} of `) + cropLabel(crop).toLowerCase();

/** For each kind: the keys that it can't do without, and its words. Other kinds are a newer release's, and are skipped. */
export const EVENT_KINDS = {
  planted: { needs: ["crop"], words: (event) => `Planted ${amountOf(event)}.` },
  harvested: { needs: ["crop"], words: (event) => `Harvested ${amountOf(event)}.` },
  stored: { needs: ["crop", "tons"], words: (event) => `Stored ${amountOf(event)}.` },
  queued: { needs: ["crop", "tons"], words: (event) => `Queued ${amountOf(event)} for sale at the month end.` },
  sold: {
    needs: ["crop", "price"],
    words: (sale) =>
      `Sold ${amountOf(sale)} at ${money(sale.price)} a ton${sale.tons ? `, for ${money(sale.tons * sale.price)}` : ""}.`,
  },
  spoiled: {
    needs: ["crop", "tons", "spot"],
    words: (loss) => `${amountOf(loss)}, worth ${money(loss.tons * loss.spot)} at spot, was stored too long.`,
  },
  rotting: { needs: ["crop"], words: (event) => `The ${amountOf(event)} stood past ripe, and began to rot.` },
  refused: { needs: [], words: ({ message }) => String(message) },
  posted: { needs: [], words: () => "Posted to the forum." },
  bankrupt: {
    needs: ["cash"],
    words: ({ cash }) => `Cash was below zero at two month ends in a row, and ended at ${money(cash)}.`,
  },
  forfeited: { needs: [], words: () => "Its farm is frozen." },
  left: { needs: [], words: () => "Left the game." }, // all that a rival learns of the two above
  month_ended: {
    needs: [],
    words: ({ rain }) => (rain === undefined ? "The month ended." : `The month ended, with ${percent(rain)} rain.`),
  },
  cleared: {
    needs: ["crop", "tons", "price", "spot", "backlog"],
    words: (sale) => `${cropLabel(sale.crop)} market: ${describeClearing(sale)}`,
  },
  shock: {
    needs: ["crop", "change"],
    words: (shock) => `A demand shock moved ${amountOf(shock)} by ${change(shock.change)}.`,
  },
  hype: {
    needs: ["crop"],
    words: ({ crop, phase }) => `${cropLabel(crop)} hype: ${String(phase).toLowerCase()}.`,
  },
};

export const isKnownEvent = (event) => Object.hasOwn(EVENT_KINDS, event.kind);
export const describeEvent = (event) => EVENT_KINDS[event.kind].words(event);

export function describeClearing({ tons, backlog, price, spot }) {
  const unsold = backlog >= 0.05 ? `, on a backlog of ${tonnage(backlog)},` : "";
  return `${tonnage(tons)}${unsold} sold at ${money(price)} against a spot of ${money(spot)}.`;
}

/** The crops' names in the order of their ids, if the replay records events. */
export function recordedCrops(steps) {
  return steps[0]?.[0]?.info?.village_events?.[0]?.crops;
}

/** Every event in order, with the `step` that it followed, and its `seat` unless it is the whole village's. */
export function recordedEvents(steps) {
  return steps.slice(1).flatMap((state, step) => {
    const own = state.flatMap(({ info }, seat) => (info?.events ?? []).map((event) => ({ ...event, step, seat })));
    const shared = (state[0].info?.village_events ?? []).map((event) => ({ ...event, step, seat: undefined }));
    return [...own, ...shared].filter(isKnownEvent);
  });
}
