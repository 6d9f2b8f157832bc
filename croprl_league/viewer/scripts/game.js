// The game's action names, seasons and default market, which Python writes into the page.
export const GAME = JSON.parse(document.getElementById("game").textContent);

const CURVE_SHAPES = { linear: (tons) => tons, sq: (tons) => tons * tons, sqrt: Math.sqrt, log: Math.log1p };

/** The clearing price as a multiple of spot. Drawn only: every number that the page prints is the replay's. */
export function clearingFactor(curve, supply, floor) {
  const side = supply < curve.I0 ? "below" : "above";
  const shape = CURVE_SHAPES[curve[`${side}_func`]];
  const move = (curve[`${side}_target`] * shape(Math.abs(supply - curve.I0))) / shape(curve.T);
  return side === "below" ? 1 + move : Math.max(floor, 1 - move);
}

/** The name of a recorded action, or undefined if it names none. */
export function actionName(action) {
  const id = action?.action_id ?? action;
  if (typeof id === "string") return GAME.actionNames.find((name) => name === id.trim().toUpperCase());
  return Number.isInteger(id) ? GAME.actionNames[id] : undefined;
}
