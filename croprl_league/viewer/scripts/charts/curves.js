import { card, el, path, svg } from "../dom.js";
import { change, cropLabel, money, shortDate, shortMoney } from "../format.js";
import { clearingFactor, GAME } from "../game.js";
import { extent, polyline, range, roundTicks, scale } from "../numbers.js";
import { describeClearing } from "../replay/events.js";
import { clearingsOf } from "../replay/history.js";
import { cropIcon } from "../village/plants.js";
import { caption, chartLegend, hint } from "./lane.js";

const CURVE_SAMPLES = 80;
const CURVE_AREA = { left: 40, right: 252, top: 8, bottom: 108 };

export function climateName({ info, config }) {
  const custom = config.customClimate && (config.customClimate.name ?? "custom");
  return String(info.climate ?? custom ?? config.marketClimate ?? "standard").slice(0, 60);
}

/** What a ton fetches at each supply in this climate, against the default table. */
export function curvesView(story) {
  const node = card(
    "curves",
    `Price against supply: ${climateName(story)} climate`,
    chartLegend({ spot: "this game", demand: "default", paid: "a clearing, scaled to the base price" }),
    el(
      "div.multiples",
      story.crops.map((crop) => curveFigure(story, crop)),
    ),
  );
  return { node };
}

function curveFigure(story, crop) {
  const curve = story.config.marketParams[crop];
  const usual = GAME.defaultMarket[crop] ?? curve;
  const clearings = clearingsOf(story, crop);
  const [, most] = extent([curve.I0 + 2.5 * curve.T, ...clearings.map(({ supply }) => supply * 1.05)]);
  const supplies = [curve.I0, ...range(CURVE_SAMPLES + 1).map((index) => (most * index) / CURVE_SAMPLES)];
  supplies.sort((a, b) => a - b);
  const priceAt = (table, supply) => table.base * clearingFactor(table, supply, story.config.clearingFloor);
  const dearest = Math.max(priceAt(curve, 0), priceAt(usual, 0));
  const { left, right, top, bottom } = CURVE_AREA;
  const [x, y] = [scale([0, most], [left, right]), scale([0, dearest], [bottom, top])];
  const trace = (table) => polyline(supplies.map((supply) => [x(supply), y(priceAt(table, supply))]));
  const prices = roundTicks(0, dearest, 4);

  const chart = svg(
    "svg",
    { viewBox: "0 0 264 126", role: "img", "aria-label": `${cropLabel(crop)}: price against supply` },
    path("grid", prices.map((price) => `M${left} ${y(price)}H${right}`).join("")),
    prices.map((price) => caption("tick.end", left - 4, y(price) + 3, shortMoney(price))),
    roundTicks(0, most, 5).map((tons) => caption("tick.middle", x(tons), bottom + 14, `${+tons.toFixed(3)} t`)),
    path("area", `${trace(curve)}V${bottom}H${left}z`),
    path("price", trace(curve)),
    path("demand", trace(usual)),
    clearings.map((sale) => {
      const spot = { cx: x(sale.supply), cy: y(curve.base * (1 + sale.premium)), r: 2.4 };
      return svg("circle.paid", spot, hint(`${shortDate(sale.month)}: ${describeClearing(sale)}`));
    }),
  );
  const difference = curve.base === usual.base ? "" : ` (${change(curve.base / usual.base - 1)})`;
  const base = el("span.muted", `base ${money(curve.base)}${difference}`);
  return el("figure", { "data-crop": crop }, el("figcaption", cropIcon(crop), el("b", cropLabel(crop)), base), chart);
}
