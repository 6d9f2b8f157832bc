// The parts of a farm around its field.

import { path, svg } from "../dom.js";
import { ICONS } from "../icons.js";
import { range } from "../numbers.js";
import { face, iso, leftWall, oval, patch, placedAt, rightWall, tenth } from "./shapes.js";

const SILO_HEIGHT = 34;
const TANK_DEPTH = 11;

export function groundDrawing() {
  return [
    path("cast", patch(0.2, 0.2, 10.3, 10.3, -14)),
    path("earth", leftWall(0, 10, 10, -12, 0)),
    path("earth.far", rightWall(10, 0, 10, -12, 0)),
    path("turf", leftWall(0, 10, 10, -4, 0)),
    path("turf.far", rightWall(10, 0, 10, -4, 0)),
    path("grass", patch(0, 0, 10, 10)),
    path("lane", patch(1.6, 3.05, 10, 3.75) + patch(1.6, 2.6, 2.4, 3.05)),
  ];
}

export function houseDrawing() {
  const [u, v, uEnd, vEnd, eaves, ridge, middle] = [0.9, 0.5, 3.9, 2.6, 18, 33, 1.55];
  const roofSlope = (edge) =>
    face(
      [u - 0.3, middle, ridge],
      [uEnd + 0.3, middle, ridge],
      [uEnd + 0.3, edge, eaves - 2],
      [u - 0.3, edge, eaves - 2],
    );
  return [
    path("cast", patch(u, v, uEnd + 0.6, vEnd + 0.2)),
    path("roof.far", roofSlope(v - 0.3)),
    path("wall", leftWall(u, uEnd, vEnd, 0, eaves)),
    path("wall.far", face([uEnd, v], [uEnd, vEnd], [uEnd, vEnd, eaves], [uEnd, middle, ridge - 1], [uEnd, v, eaves])),
    path("timber", leftWall(1.65, 2.35, vEnd, 0, 12)),
    path("window", leftWall(2.8, 3.45, vEnd, 6, 12) + rightWall(uEnd, 1.2, 1.9, 8, 15)),
    path("roof", roofSlope(vEnd + 0.3)),
    path(
      "tiles",
      range(7)
        .map((index) => `M${iso(u + 0.15 + index * 0.45, middle, ridge)}l-16.2 25.6`)
        .join(""),
    ),
  ];
}

export function treeDrawing(u, v, size) {
  return svg(
    "g",
    placedAt(u, v, `scale(${size})`),
    path("cast", oval(3, 0, 9, 4)),
    path("timber", "M-1.5 0l.5-16h2l.5 16z"),
    path("crown.far", oval(1, -19, 11, 9) + oval(0, -26, 8)),
    path("crown", oval(-3, -21, 7.5, 6.5) + oval(-1, -28, 6, 5.5)),
  );
}

const drum = (radius, low, high) =>
  `M${-radius} ${-high}V${-low}a${radius} ${radius / 2} 0 0 0 ${2 * radius} 0V${-high}a${radius} ${radius / 2} 0 0 1 ${-2 * radius} 0z`;

/** The store, filled to `level` of its height in the crop's colour. */
export function siloDrawing(crop, level) {
  return svg(
    "g",
    placedAt(5.7, 1.3),
    path("cast", oval(4, 1, 14, 7)),
    path("wall", drum(12, 0, SILO_HEIGHT)),
    crop && path("grain", drum(12, 0, tenth(SILO_HEIGHT * level)), { "data-crop": crop }),
    path("cast", `M4 ${-SILO_HEIGHT}V5.6A12 6 0 0 0 12 0V${-SILO_HEIGHT}z`),
    path("hoops", [9, 18, 27].map((z) => `M-12 ${-z}a12 6 0 0 0 24 0`).join("")),
    path("thatch", `M0 ${-SILO_HEIGHT - 15}l-15 16a15 7 0 0 0 30 0z`),
    path("cast", `M0 ${-SILO_HEIGHT - 15}l5 22.6a15 7 0 0 0 10-6.6z`),
  );
}

/** A stone tank whose water stands at `level`, from 0 to 1. */
export function tankDrawing(level) {
  const [u, v, uEnd, vEnd, rim] = [7.4, 0.5, 9.6, 2.6, 4];
  const inset = 0.25;
  const sunk = ((1 - level) * TANK_DEPTH) / 12.8; // sinking water slides towards the near corner, behind the rim
  return [
    path("stone", patch(u, v, uEnd, vEnd, rim)),
    path("stone.far", leftWall(u, uEnd, vEnd, 0, rim) + rightWall(uEnd, v, vEnd, 0, rim)),
    path("earth.far", patch(u + inset, v + inset, uEnd - inset, vEnd - inset, rim)),
    path(level > 0 ? "water" : "lane", patch(u + inset + sunk, v + inset + sunk, uEnd - inset, vEnd - inset, rim)),
  ];
}

/** Sacks by the gate: what waits for this month's clearing. */
export function sacksDrawing(crop, count) {
  const sack = "M-5 0c-1-5 1-8 3-9l-1.5-3h7L2-9c2 1 4 4 3 9q-5 2-10 0z";
  return range(count).map((index) =>
    svg(
      "g",
      placedAt(5.6 + index * 0.7, 3.1),
      { "data-crop": crop },
      path("sack", sack),
      path("grain", oval(0, -4, 2.6)),
    ),
  );
}

/** The farmer, with a sign of what they have just done. */
export function farmerDrawing(symbol) {
  return svg(
    "g",
    placedAt(9.35, 3.4, "scale(1.1)"),
    path("cast", oval(1, 0, 5, 2.2)),
    path("wall", "M-3 0l.5-8h5L3 0H.6L0-5l-.6 5z"),
    path("roof", "M-4-7l1-7q3-2 6 0l1 7z"),
    path("skin", oval(0, -17, 2.8)),
    path("thatch", "M-6-18l6-5 6 5q-6 2-12 0z"),
    symbol &&
      svg(
        "g",
        { "data-symbol": symbol },
        path("disc", `${oval(0, -38, 10)}M-3-29l3 5 3-5z`),
        path("glyph", ICONS[symbol], { transform: "translate(-6.6 -44.6)scale(.55)" }),
      ),
  );
}
