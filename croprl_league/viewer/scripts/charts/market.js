import { el, path, redrawn, setText, svg } from "../dom.js";
import { change, cropLabel, money, shortDate, shortMoney, tonnage } from "../format.js";
import { extent, polyline, scale } from "../numbers.js";
import { describeClearing } from "../replay/events.js";
import { clearingsOf, monthsOf } from "../replay/history.js";
import { cropIcon } from "../village/plants.js";
import { box, caption, hint, lane } from "./lane.js";

const MARKET_HEIGHT = 66;
const PRICE_BAND = [42, 7];
const SUPPLY_BAND = [MARKET_HEIGHT, 47];

export const MARKET_KEYS = {
  spot: "spot",
  paid: "price paid",
  glut: "glut",
  shock: "shock",
  hype: "hype",
  sold: "tons sold",
  backlog: "backlog",
  demand: "supply that clears at spot",
};

/** One crop's market: its spot price above, and the supply at each clearing below. */
export function marketLane(story, crop) {
  const months = monthsOf(story, crop);
  const clearings = clearingsOf(story, crop);
  const { I0: demand } = story.config.marketParams[crop];
  const priceRange = extent([...months.map(({ spot }) => spot), ...clearings.map(({ price }) => price)]);
  const priceY = scale(priceRange, PRICE_BAND);
  const supplyY = scale(extent([0, demand * 1.3, ...clearings.map(({ supply }) => supply)]), SUPPLY_BAND);
  const [spot, latest] = [el("b.spot", { title: "Spot price a ton" }), el("div.latest", { title: "The latest sale" })];
  const label = [cropIcon(crop), el("div.row", el("span", cropLabel(crop)), spot), latest];

  const { node, draw } = lane("market", MARKET_HEIGHT, label, (x, width) => [
    months.filter(({ hype }) => hype > 0).map((month) => hypeBand(month, x)),
    path("demand", `M0 ${supplyY(demand)}H${width}`),
    path("price", polyline(months.map(({ month, spot }) => [x(month + 0.5), priceY(spot)]))),
    clearings.map((clearing) => clearingMarks(clearing, x, priceY, supplyY)),
    months.filter(({ shock }) => shock).map((month) => shockMark(month, x, priceY)),
    priceRange.map((price) => caption("tick.margin", width + 5, priceY(price) + 4, shortMoney(price))),
    caption("tick.margin", width + 5, supplyY(demand) + 6, tonnage(demand)),
  ]);
  node.dataset.crop = crop;

  const showLatest = redrawn(latest, (sale) => {
    if (!sale) return "No sale yet";
    const premium = el(sale.glut ? "b.bad" : "span", change(sale.premium));
    return [`${tonnage(sale.tons)} at ${money(sale.price)} `, premium];
  });
  function show(step) {
    setText(spot, money(story.spot(step, crop)));
    showLatest(clearings.findLast((clearing) => clearing.step <= step));
  }
  return { node, draw, show };
}

function hypeBand({ month, hype, phase }, x) {
  const strength = { "fill-opacity": 0.06 + 0.24 * hype, "shape-rendering": "crispEdges" };
  return box("hype", x(month), x(month + 1), 0, MARKET_HEIGHT, strength, hint(`Hype: ${String(phase).toLowerCase()}`));
}

function clearingMarks(clearing, x, priceY, supplyY) {
  const { month, backlog, supply, price, spot, glut } = clearing;
  const [left, middle, right] = [0.14, 0.5, 0.86].map((part) => x(month + part));
  return svg(
    glut ? "g.clearing.glut" : "g.clearing",
    hint(`${shortDate(month)}: ${describeClearing(clearing)}`),
    box("target", x(month), x(month + 1), 0, MARKET_HEIGHT),
    box("backlog", left, right, supplyY(backlog), supplyY(0)),
    box("sold", left, right, supplyY(supply), supplyY(backlog)),
    path("slip", `M${middle} ${priceY(spot)}V${priceY(price)}`),
    svg("circle.paid", { cx: middle, cy: priceY(price), r: Math.min(2.8, Math.max(1.6, (right - left) / 2)) }),
  );
}

function shockMark({ month, spot, shock }, x, priceY) {
  const way = Math.sign(shock);
  const triangle = `M${x(month + 0.5)} ${priceY(spot) - 6 * way}l5.5 ${10 * way}h-11z`;
  return path("shock", triangle, hint(`${shortDate(month)}: demand shock, ${change(shock)}`));
}
