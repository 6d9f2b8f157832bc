// The turning points of a game. Each is {kind, step, seats, title, detail}.

import { actionWords, change, cropLabel, money } from "../format.js";
import { actionName } from "../game.js";
import { describeClearing, describeEvent } from "./events.js";
import { clearingsOf } from "./history.js";

export const MOMENT_KINDS = {
  mistake: { label: "Mistakes", symbol: "bulb" },
  crash: { label: "Crashes", symbol: "warning" },
  bankruptcy: { label: "Bankruptcies", symbol: "bank" },
  glut: { label: "Gluts", symbol: "fall" },
  spoilage: { label: "Spoilage", symbol: "bin" },
  illegal: { label: "Illegal", symbol: "illegal" },
  fallback: { label: "Fallbacks", symbol: "help" },
  lead: { label: "Lead", symbol: "crown" },
  shock: { label: "Shocks", symbol: "bolt" },
  hype: { label: "Hype", symbol: "flame" },
};

const LASTING_LEAD_MONTHS = 4;

export function momentsOf(story) {
  const finders = [mistakesOf, marketNews, leadChanges, losses, illegalActions, fallbacks, departures, gluts];
  return finders.flatMap((find) => find(story)).sort((a, b) => a.step - b.step);
}

function moment(kind, step, seats, title, detail) {
  return { kind, step, seats, title, detail };
}

/** What a review found, if the page was made with one. */
export function mistakesOf(story) {
  const words = (action) => actionWords(actionName(action) ?? "an unreadable action");
  return (story.info.mistakes ?? []).map(({ step, seat, played, better, cost }) => ({
    ...moment("mistake", step, [seat], `A mistake of about ${money(cost)}`),
    detail: `Played: ${words(played)}. Better: ${words(better)}.`,
  }));
}

function gluts(story) {
  return story.crops
    .flatMap((crop) => clearingsOf(story, crop))
    .filter(({ glut }) => glut)
    .map((sale) => {
      const title = `${cropLabel(sale.crop)} glut, ${change(sale.premium)}`;
      return moment("glut", sale.step, sale.sellers, title, describeClearing(sale));
    });
}

/** News is no answer's outcome, so its moment is the step that first shows it. */
function marketNews(story) {
  const news = ({ kind, step, crop }, words) =>
    moment(kind, step + 1, [], `${cropLabel(crop)} ${words}`, `Spot is ${money(story.spot(step + 1, crop))}.`);
  const peaks = story.all("hype").filter(({ phase }) => phase === "PEAK");
  return [
    ...story.all("shock").map((shock) => news(shock, `demand shock, ${change(shock.change)}`)),
    ...peaks.map((peak) => news(peak, "hype peaks")),
  ];
}

function losses(story) {
  return Object.entries({ spoiled: "spoils in store", rotting: "rots in the field" }).flatMap(([kind, words]) =>
    story
      .all(kind)
      .map((loss) =>
        moment("spoilage", loss.step, [loss.seat], `${cropLabel(loss.crop)} ${words}`, describeEvent(loss)),
      ),
  );
}

/** A bot that is stuck repeats one mistake, so a run of the same message is one moment. */
function runsOf(faults) {
  const runs = [];
  for (const { step, seat, message } of faults.toSorted((a, b) => a.seat - b.seat || a.step - b.step)) {
    const run = runs.at(-1);
    if (run?.seat === seat && run?.message === message && run?.step + run?.count === step) run.count++;
    else runs.push({ step, seat, message, count: 1 });
  }
  return runs;
}

function fallbacks(story) {
  const faults = story.notes.flatMap((notes, seat) =>
    [...notes].map(([step, note]) => ({ step, seat, message: note.fallback })),
  );
  return runsOf(faults.filter(({ message }) => message)).map(({ step, seat, message, count }) =>
    moment("fallback", step, [seat], count > 1 ? `${count} fallbacks in a row` : "Fallback", message),
  );
}

function illegalActions(story) {
  return runsOf(story.all("refused")).map(({ step, seat, message, count }) => {
    const title = count > 1 ? `${count} illegal actions in a row` : "Illegal action";
    return moment("illegal", step, [seat], title, String(message));
  });
}

function departures(story) {
  return [...story.all("forfeited"), ...story.all("bankrupt")].map((event) => {
    const { step, label, failed, message } = story.exits[event.seat];
    const title = `${story.names[event.seat]}: ${label.toLowerCase()} at step ${step}`;
    const lastLine = message.split("\n").at(-1).slice(0, 300);
    return moment(failed ? "crash" : "bankruptcy", step, [event.seat], title, lastLine || describeEvent(event));
  });
}

/** Leads swap with every harvest, so only one that lasts, or that wins the game, counts. */
function leadChanges(story) {
  const leaders = story.monthStarts.map((step) => {
    const [first, second] = story.standings(step);
    return second?.rank > 1 ? first : undefined;
  });
  const changes = [];
  leaders.forEach((leader, index) => {
    const lasts = leaders.slice(index, index + LASTING_LEAD_MONTHS).every((later) => later?.seat === leader?.seat);
    if (!leader || !lasts || leader.seat === changes.at(-1)?.seats[0]) return;
    const title = `${story.names[leader.seat]} takes the lead`;
    changes.push(
      moment("lead", story.monthStarts[index], [leader.seat], title, `Its score is ${money(leader.score)}.`),
    );
  });
  return changes;
}
