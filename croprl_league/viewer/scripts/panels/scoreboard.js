import { card, el } from "../dom.js";
import { gain, money, ordinal, shortDate } from "../format.js";
import { seatLabel } from "../icons.js";
import { clearingsOf } from "../replay/history.js";

const SCORE_COLUMNS = [
  "Rank",
  "Bot",
  "Score",
  "Profit",
  "Penalties",
  "Net worth",
  "Sales",
  "In gluts",
  "Illegal",
  "Outcome",
];

/** How the game ended for each seat. */
export function scoreboardView(story) {
  const clearings = story.crops.flatMap((crop) => clearingsOf(story, crop));
  const rows = story.standings(story.last).map(({ seat, score, rank }) => {
    const farm = story.farm(story.last, seat);
    const sales = clearings.filter(({ sellers }) => sellers.includes(seat));
    const cells = [
      ordinal(rank),
      seatLabel(story, seat),
      el("b", score === null ? "none" : gain(score)),
      gain(score === null ? farm.net_worth - story.farm(0, seat).net_worth : score - farm.total_penalties),
      money(farm.total_penalties),
      money(farm.net_worth),
      sales.length,
      sales.filter(({ glut }) => glut).length,
      story.all("refused").filter((event) => event.seat === seat).length,
      outcomeOf(story, seat),
    ];
    return el(
      "tr",
      { "data-seat": seat },
      cells.map((cell) => el("td", cell)),
    );
  });
  const head = el(
    "thead",
    el(
      "tr",
      SCORE_COLUMNS.map((name) => el("th", { scope: "col" }, name)),
    ),
  );
  const title = story.finished ? "Final scoreboard" : "Scoreboard where the replay stops";
  return { node: card("scoreboard", title, el("div.wide", { tabindex: 0 }, el("table", head, el("tbody", rows)))) };
}

function outcomeOf(story, seat) {
  const exit = story.exits[seat];
  if (exit) return el("span.bad", `${exit.label}, ${shortDate(story.month(exit.step))}`);
  return story.finished ? "Finished" : "Still playing";
}
