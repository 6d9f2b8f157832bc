import { el, path, redrawn, svg } from "../dom.js";
import { monthName, percent, sentenceCase, yearNumber } from "../format.js";
import { GAME } from "../game.js";
import { icon } from "../icons.js";
import { range } from "../numbers.js";
import { oval } from "./shapes.js";

const CLOUD = "M-44 12a13 13 0 0 1 2-26 19 19 0 0 1 33-9 16 16 0 0 1 29 8 14 14 0 1 1 12 27z";
// The market town on the horizon: a gate with a dome, between houses.
const TOWN = "M556 146v-30l9-7 9 7v-3h12v-9h4q0-10 10-14v-6h1v6q10 4 10 14h4v9h8l8-7 8 7v4h6l6-5 6 5v29z";
const TOWN_LAMPS = "M595 140v-21a5.5 6 0 0 1 11 0v21zM563 120h4v5h-4zM579 121h4v5h-4zM629 117h4v5h-4zM646 121h4v5h-4z";
// x, y, size, and the forecast from which each cloud appears.
const CLOUDS = [
  [560, 44, 0.8, 0.03],
  [1010, 40, 1, 0.15],
  [700, 30, 0.6, 0.3],
  [850, 52, 1.1, 0.5],
  [450, 26, 0.9, 0.6],
  [1130, 58, 0.8, 0.7],
  [640, 58, 1.2, 0.8],
];
const OVERCAST = 0.6;
const TREES = [40, 62, 215, 236, 251, 470, 492, 690, 905, 928, 945, 1150, 1172];

export const seasonOf = (month) => GAME.seasonOfMonth[month % 12];

/** The horizon behind the farms. */
export function skyView() {
  const clouds = CLOUDS.map(([x, y, size]) =>
    path("cloud", CLOUD, { transform: `translate(${x} ${y})scale(${size})` }),
  );
  const trees = TREES.map((x, index) => oval(x, 134 - (index % 3) * 2, 8 + (index % 3) * 2, 10 + (index % 3) * 3));
  const sun = svg(
    "g.sunshine",
    path("halo", oval(780, 70, 48)),
    path("halo", oval(780, 70, 35)),
    path("sun", oval(780, 70, 23)),
  );
  const node = svg(
    "svg.sky",
    { viewBox: "0 0 1200 170", preserveAspectRatio: "xMidYMax slice", "aria-hidden": true },
    path(
      "stars",
      range(36)
        .map((index) => oval((index * 337) % 1200, 24 + ((index * index * 29) % 67), 0.7 + (index % 3) / 4))
        .join(""),
    ),
    sun,
    path(
      "peaks",
      "M0 170V112l70-18 80 16 110-20 80 12 70-26 60 22 60-12 90 26 80-20 90 14 70-12 90-30 70 26 60-14 120 32v62z",
    ),
    clouds,
    path("hills", "M0 170v-46q110-26 240-4t250-6 260 4 230-8 220 10v50z"),
    [path("town", TOWN), path("lamps", TOWN_LAMPS)],
    path("woods", trees.join("")),
    path("meadow", "M0 171v-29q150-14 300-3t300-1 300 1 300-1v33z"),
  );
  function show(rain) {
    sun.classList.toggle("gone", rain > OVERCAST);
    for (const [index, cloud] of clouds.entries()) cloud.classList.toggle("gone", rain < CLOUDS[index][3]);
  }
  return { node, show };
}

/** The date, the season and the forecast, written on the sky. */
export function calendarView(story) {
  const [date, weather] = [el("div.date"), el("div.weather")];
  const showDate = redrawn(date, (month) => [el("b", monthName(month)), ` Year ${yearNumber(month)}`]);
  const showWeather = redrawn(weather, (month, rain) => [
    el("span.season", sentenceCase(seasonOf(month))),
    el("span.rainfall", { title: "This month's rain forecast" }, icon("rain"), `Rain ${percent(rain)}`),
  ]);
  function show(step) {
    showDate(story.month(step));
    showWeather(story.month(step), story.world(step).expected_rainfall);
  }
  return { node: el("div.calendar", date, weather), show };
}
