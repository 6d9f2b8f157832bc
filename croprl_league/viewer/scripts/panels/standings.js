import { card, el, setText } from "../dom.js";
import { gain, ordinal } from "../format.js";
import { seatLabel } from "../icons.js";
import { extent } from "../numbers.js";

/** The scores at this step. Rows keep their place in the page and slide, so that focus stays on them. */
export function standingsView(story, player) {
  const rows = story.seats.map((seat) => {
    const [rank, score] = [el("span.rank"), el("b.score")];
    const onclick = () => player.inspect(seat);
    const node = el(
      "button.bare.row",
      { type: "button", "data-seat": seat, onclick },
      rank,
      seatLabel(story, seat),
      score,
    );
    return { node, rank, score };
  });
  const title = el("span");
  const node = card(
    "standings",
    title,
    el(
      "div.ladder",
      { "--rows": rows.length },
      rows.map((row) => row.node),
    ),
  );

  function show(step) {
    const standings = story.standings(step);
    const [, widest] = extent(standings.map(({ score }) => Math.abs(score ?? 0)));
    setText(title, story.finished && step === story.last ? "Final scores" : "Scores");
    standings.forEach(({ seat, score, rank }, place) => {
      const row = rows[seat];
      setText(row.rank, ordinal(rank));
      setText(row.score, score === null ? (story.exit(step, seat)?.label ?? "No score") : gain(score));
      row.score.classList.toggle("bad", score === null || score <= -0.5);
      row.node.setAttribute("aria-pressed", seat === player.seat);
      row.node.style.setProperty("--place", place);
      row.node.style.setProperty("--share", (Math.max(0, score ?? 0) / (widest || 1)).toFixed(3));
    });
  }
  return { node, show };
}
