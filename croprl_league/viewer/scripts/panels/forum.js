import { card, el } from "../dom.js";
import { shortDate } from "../format.js";
import { seatLabel } from "../icons.js";
import { feedView } from "./feed.js";

export function forumView(story, player, posts) {
  const feed = feedView(
    ({ step, seat, text }) => [
      el("span.row", seatLabel(story, seat), el("time", shortDate(story.month(step)))),
      el("bdi.said", text),
    ],
    ({ step, seat }) => player.visit(step, seat),
    story.finished ? "Nobody posts in this game." : "Nobody has posted yet.",
  );
  const node = card(posts.length ? "forum" : "forum.silent", "Forum", feed.node);
  return { node, show: (step) => feed.show(posts, step) };
}
