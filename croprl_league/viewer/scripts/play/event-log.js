import { card, el } from "../dom.js";
import { shortDate } from "../format.js";
import { seatBadge } from "../icons.js";
import { feedView } from "../panels/feed.js";
import { describeEvent } from "../replay/events.js";

const NOT_NEWS = ["month_ended", "posted", "queued", "stored"];
const HEADLINES = ["sold", "spoiled", "rotting", "refused"];

/** Every event that the player may know of. */
export function eventLogView(story) {
  const entries = story.events.filter(({ kind }) => !NOT_NEWS.includes(kind));
  const feed = feedView(
    (event) => {
      const who = event.seat !== undefined && el("span", { title: story.names[event.seat] }, seatBadge(event.seat));
      return el(
        "span.row",
        el("span.detail", who, describeEvent(event)),
        el("time", shortDate(story.month(event.step))),
      );
    },
    () => {},
    "Nothing has happened yet.",
  );
  return { node: card("event-log", "What happened", feed.node), show: (step) => feed.show(entries, step) };
}

/** What the player must not miss of the steps from `since` on. */
export function headlinesOf(story, since) {
  const own = story.events.filter(
    ({ step, seat, kind }) => step >= since && seat === story.you && HEADLINES.includes(kind),
  );
  return own.map(describeEvent).join(" ");
}
