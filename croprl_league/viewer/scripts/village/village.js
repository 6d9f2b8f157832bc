import { el, redrawn } from "../dom.js";
import { gain } from "../format.js";
import { icon } from "../icons.js";
import { clamp } from "../numbers.js";
import { plaqueView } from "./plaque.js";
import { plotView } from "./plot.js";
import { calendarView, seasonOf, skyView } from "./sky.js";

const STEPS_A_POST_STAYS = 4;

export function villageView(story, player, posts) {
  const [sky, calendar] = [skyView(), calendarView(story)];
  const farms = story.seats.map((seat) => farmView(story, player, seat, posts));
  const [rain, verdict] = [el("div.rain"), el("div.verdict")];
  const node = el(
    "section.village",
    { "aria-label": "The village", "data-farms": farms.length },
    [sky.node, rain, el("header", calendar.node, verdict)],
    el(
      "div.farms",
      farms.map((farm) => farm.node),
    ),
  );
  const showVerdict = redrawn(verdict, (atEnd) => atEnd && verdictOf(story));

  function show(step) {
    const forecast = story.world(step).expected_rainfall;
    node.dataset.season = seasonOf(story.month(step));
    rain.style.opacity = clamp((forecast - 0.3) * 1.6, 0, 1);
    rain.hidden = forecast <= 0.3;
    sky.show(forecast);
    calendar.show(step);
    showVerdict(step === story.last && story.you === undefined);
    for (const farm of farms) farm.show(step);
  }
  return { node, show };
}

function verdictOf(story) {
  if (!story.finished) return el("span", "Unfinished: the replay stops here");
  const winners = story.standings(story.last).filter(({ rank, score }) => rank === 1 && score !== null);
  if (!winners.length) return el("span", "No bot finished");
  const [{ seat, score }] = winners;
  if (winners.length > 1) return [icon("crown"), el("span", `${winners.length} farms tie on ${gain(score)}`)];
  const outcome = story.seats.length > 1 ? "wins with" : "ends on";
  return [icon("crown"), el("bdi.name", story.names[seat]), el("span", `${outcome} ${gain(score)}`)];
}

function farmView(story, player, seat, allPosts) {
  const posts = allPosts.filter((post) => post.seat === seat);
  const choose = () => player.inspect(seat);
  const [plot, plaque, speech] = [plotView(story, seat), plaqueView(story, seat, choose), el("div.speech")];
  const node = el(
    "article.farm",
    { "data-seat": seat },
    el("div.land", { onclick: choose }, plot.node, speech),
    plaque.node,
  );
  const showSpeech = redrawn(speech, (exit, text) => {
    if (exit) return el("p.stamp", exit.label);
    return text && el("p.bubble", el("bdi", text));
  });

  function show(step) {
    const exit = story.exit(step, seat);
    const post = posts.findLast((candidate) => candidate.step <= step);
    node.classList.toggle("out", Boolean(exit));
    node.classList.toggle("chosen", player.seat === seat && story.seats.length > 1);
    showSpeech(exit, post?.step > step - STEPS_A_POST_STAYS && post.text);
    plot.show(step);
    plaque.show(step);
  }
  return { node, show };
}
