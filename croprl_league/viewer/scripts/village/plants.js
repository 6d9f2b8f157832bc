// Each crop has its own outline, so that it can be told apart without colour.
// A drawing stands at (0, 0) at full size. `sag` is how far its leaves hang, and `ripe` the size of its fruit, 0 to 1.

import { path, svg } from "../dom.js";
import { blade, oval } from "./shapes.js";

const SIDES = [-1, 1];

const PLANT_DRAWINGS = {
  CORN: (sag, ripe) => ({
    shade: [
      blade(0, -5, -11, -3 + 7 * sag, 2.4, 6),
      blade(0, -16, 10, -5 + 11 * sag, 2.2, 6),
      blade(0, 1, 0, -32, 2.4),
    ],
    leaf: [
      blade(0, -8, 11, -3 + 9 * sag, 2.4, 6),
      blade(0, -14, -10, -5 + 11 * sag, 2.2, 6),
      blade(0, -22, -7, -6 + 11 * sag, 1.8, 4),
    ],
    fruit: [
      blade(0, -11, 5 * ripe, -11 * ripe, 4.4 * ripe),
      blade(0, -7, -5 * ripe, -9 * ripe, 3.8 * ripe),
      ...[-3, 0, 3].map((lean) => blade(0, -28, lean * ripe, -6 * ripe, 1)),
    ],
  }),
  WHEAT: (sag, ripe) => {
    const tips = [-6, -3, 0, 3, 6].map((x, index) => [x * (1 + sag / 2), -13 - (index % 2) * 4 + 4 * sag]);
    return {
      shade: SIDES.map((side) => blade(0, 0, 8 * side, -6 + 5 * sag, 1.4, 3)),
      leaf: tips.map(([x, y]) => blade(x / 5, 0, x * 0.8, y - 2, 1.3)),
      fruit: tips.map(([x, y]) => blade(x, y + 1, x * (0.3 + sag) * ripe, (-10 + 7 * sag) * ripe, 3 * ripe)),
    };
  },
  CHICKPEA: (sag, ripe) => {
    const sprigs = [-1.2, -0.6, 0, 0.6, 1.2].map((lean) => [Math.sin(lean) * 9, -Math.cos(lean) * (14 - 5 * sag)]);
    const leaflets = (along, size) => sprigs.map(([x, y]) => oval(x * along, y * along, size, size * 0.75));
    return {
      shade: [...leaflets(0.45, 2.8), ...leaflets(0.75, 2.6)],
      leaf: [...leaflets(1, 2.3), oval(-1, -6, 2, 1.5)],
      fruit: [oval(-5, -6, 2.1 * ripe), oval(2, -10 + 3 * sag, 2.1 * ripe), oval(5, -4, 2.1 * ripe)],
    };
  },
  MATCHA: (sag, ripe) => ({
    shade: [oval(0, -6, 10, 7 - sag)],
    leaf: [oval(-1, -8.5 + 2 * sag, 8.5, 5.5 - sag)],
    fruit: [-6, -2, 2, 5].flatMap((x, index) =>
      SIDES.map((side) => blade(x, -8 - (index % 3 ? 3 : 0) + 2 * sag, 2.4 * side * ripe, -4.6 * ripe, 1.6 * ripe)),
    ),
  }),
  QUINOA: (sag, ripe) => ({
    shade: [blade(0, 1, 0, -24, 2), ...SIDES.map((side) => blade(0, -3, 9 * side, -3 + 6 * sag, 4, 2))],
    leaf: SIDES.map((side) => blade(0, -9, 8 * side, -4 + 9 * sag, 3.6, 2)),
    fruit: [
      blade(0, -15, 7 * sag * ripe, (-16 + 6 * sag) * ripe, 6 * ripe),
      ...SIDES.map((side) => blade(0, -14, 6 * side * ripe, (-9 + 6 * sag) * ripe, 3.4 * ripe)),
    ],
  }),
  TURMERIC: (sag, ripe) => ({
    shade: SIDES.map((side) => blade(0, -1, (6 + 4 * sag) * side, -22 + 11 * sag, 5.5, 3 * sag)),
    leaf: [
      blade(0, -1, 3 * sag, -25 + 8 * sag, 5),
      ...SIDES.map((side) => blade(0, -1, 11 * side, -12 + 10 * sag, 4.5, 3)),
    ],
    fruit: [oval(0, -1, 4 * ripe, 2.6 * ripe), ...SIDES.map((side) => blade(0, -2, 8 * side * ripe, 2, 3 * ripe))],
  }),
};

export const DRAWN_CROPS = Object.keys(PLANT_DRAWINGS);

export function plantDrawing(crop, sag, ripe) {
  const { shade, leaf, fruit } = (PLANT_DRAWINGS[crop] ?? PLANT_DRAWINGS.WHEAT)(sag, Math.max(ripe, 0.01));
  return svg(
    "g",
    path("shade", shade.join("")),
    path("leaf", leaf.join("")),
    ripe > 0 && path("fruit", fruit.join("")),
  );
}

export function cropIcon(crop) {
  const box = ["CHICKPEA", "MATCHA"].includes(crop) ? "-13 -20 26 26" : "-18 -34 36 38";
  return svg("svg.crop-icon", { viewBox: box, "data-crop": crop, "aria-hidden": true }, plantDrawing(crop, 0, 1));
}
