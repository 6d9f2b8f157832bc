// A game that a person plays. The server sends the steps as that seat saw them, and the page is drawn anew after each move.

import { timelineView } from "../charts/timeline.js";
import { linkTo } from "../controls/link.js";
import { el } from "../dom.js";
import { popoverButton } from "../icons.js";
import { clearNotices, showProblem, showToast } from "../notices.js";
import { forumView } from "../panels/forum.js";
import { mastheadView } from "../panels/masthead.js";
import { postsOf } from "../replay/history.js";
import { Story } from "../replay/story.js";
import { villageView } from "../village/village.js";
import { eventLogView, headlinesOf } from "./event-log.js";
import { rulesPanel } from "./guide.js";
import { movesView, postForm, retirePanel } from "./moves.js";

const AFTER_ANY_END = 10 ** 6;
const HEADLINE_MILLISECONDS = 5000;

/** Plays in `stage` until the game ends. The same address then holds the replay. */
export function playAtTable(stage, { environment, you }) {
  let [table, waiting] = [null, false];

  function draw(draft = "") {
    const focused = document.activeElement?.dataset.key;
    table?.close();
    table = tableScreen(new Story({ environment, you }), move);
    stage.replaceChildren(table.node);
    table.show();
    if (focused) (table.control(focused) ?? table.control("e")).focus({ preventScroll: true });
    if (table.control("m")) table.control("m").value = draft;
  }

  async function move(order) {
    if (waiting) return;
    waiting = true;
    stage.setAttribute("aria-busy", true);
    const step = environment.steps.length - 1;
    try {
      const news = await sendMove({ ...order, step });
      if (news.over) return showEnd(you);
      environment.steps.splice(step + 1, Infinity, ...news.steps);
      draw(order.message === undefined ? table.control("m")?.value : "");
      const headlines = news.notice ?? headlinesOf(table.story, step);
      if (headlines) showToast(headlines, HEADLINE_MILLISECONDS);
      else clearNotices();
    } catch {
      showProblem("The game doesn't answer. Is “croprl play” still running in your terminal?");
    }
    waiting = false;
    stage.setAttribute("aria-busy", false);
  }

  draw();
  document.title = "Your farm · CropRL";
  if (environment.steps.length === 1) document.getElementById("rules").showPopover();
  return { onKey: (event) => pressKey(event, table), close: () => table.close() };
}

function showEnd(seat) {
  history.replaceState(null, "", linkTo({ step: AFTER_ANY_END, seat }));
  history.scrollRestoration = "manual";
  location.reload();
}

async function sendMove(order) {
  const headers = { "Content-Type": "application/json" };
  const reply = await fetch("move", { method: "POST", headers, body: JSON.stringify(order) });
  return reply.json();
}

function pressKey(event, table) {
  if (event.target.matches("input")) return event.key === "Escape" && event.target.blur();
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return; // a held key must not play a year away
  if (event.key === "?") return document.getElementById("rules").togglePopover();
  const control = !document.querySelector(":popover-open") && table.control(event.key.toLowerCase());
  if (!control) return;
  event.preventDefault();
  if (control.matches("input")) control.focus();
  else control.click();
}

function tableScreen(story, move) {
  const player = { step: story.last, seat: story.you, visit() {}, chooseSeat() {}, inspect() {} }; // it stays in the present
  const posts = postsOf(story);
  const [village, eventLog] = [villageView(story, player, posts), eventLogView(story)];
  const [forum, timeline] = [forumView(story, player, posts), timelineView(story, player)];
  forum.node
    .querySelector("h2")
    .append(el("small.muted", ` Bots count from 0: this is MONTH ${story.month(story.last)}`));
  forum.node.append(postForm(story, move));
  const tools = [
    popoverButton("help", "How to play", "rules"),
    popoverButton("flag", "Skip to the end", "retire"),
    rulesPanel(story),
    retirePanel(move),
  ];
  const node = el(
    "div.screen.live",
    mastheadView(story, tools).node,
    el("main", village.node, movesView(story, move), el("section.talk", eventLog.node, forum.node), timeline.node),
  );
  function show() {
    for (const view of [village, eventLog, forum, timeline]) view.show(story.last);
  }
  const control = (key) => [...node.querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === key);
  return { story, node, show, control, close: timeline.close };
}
