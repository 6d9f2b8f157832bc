import { curvesView } from "./charts/curves.js";
import { timelineView } from "./charts/timeline.js";
import { handleKey } from "./controls/keyboard.js";
import { updateAddress } from "./controls/link.js";
import { Player } from "./controls/player.js";
import { transportView } from "./controls/transport.js";
import { el } from "./dom.js";
import { forumView } from "./panels/forum.js";
import { highlightsView } from "./panels/highlights.js";
import { inspectorView } from "./panels/inspector.js";
import { mastheadView, replayTools } from "./panels/masthead.js";
import { scoreboardView } from "./panels/scoreboard.js";
import { standingsView } from "./panels/standings.js";
import { postsOf } from "./replay/history.js";
import { momentsOf } from "./replay/moments.js";
import { villageView } from "./village/village.js";

/** The whole page for one replay. A view is {node}, with show(step) if it follows the playback. */
export function replayScreen(story, { chooseFile, linkable, original }) {
  const player = new Player(story);
  const [posts, moments] = [postsOf(story), momentsOf(story)];
  const views = {
    masthead: mastheadView(story, replayTools(player, { chooseFile, linkable, original })),
    village: villageView(story, player, posts),
    standings: standingsView(story, player),
    highlights: highlightsView(story, player, moments),
    forum: forumView(story, player, posts),
    timeline: timelineView(story, player),
    inspector: inspectorView(story, player, original.name, () => views.timeline.node.after(views.inspector.node)),
    scoreboard: scoreboardView(story),
    curves: curvesView(story),
    transport: transportView(story, player, moments),
  };
  const nodes = (...names) => names.map((name) => views[name].node);
  const node = el(
    "div.screen",
    nodes("masthead"),
    el(
      "main",
      nodes("village"),
      el("aside", { "--rows": story.seats.length }, nodes("standings", "highlights", "forum")),
      nodes("timeline", "inspector", "scoreboard", "curves"),
    ),
    nodes("transport"),
  );

  player.onChange = () => {
    node.classList.toggle("playing", player.playing);
    for (const view of Object.values(views)) view.show?.(player.step);
    if (linkable) updateAddress(player);
  };
  player.onInspect = () => {
    const [village, inspector] = nodes("village", "inspector");
    if (village.nextSibling !== inspector) village.after(inspector);
    inspector.scrollIntoView({ block: "nearest" });
  };
  function close() {
    player.stop();
    views.timeline.close();
  }
  return { node, player, close, onKey: (event) => handleKey(event, player, views.highlights) };
}
