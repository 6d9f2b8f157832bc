// A link to a step is the page's address with #step=42&seat=1.

/** A notebook's frame has no address to link to. */
export const HAS_ADDRESS = ["http:", "https:", "file:"].includes(location.protocol);

let addressTimer = 0;

export function linkedPlace() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const whole = (name) => (/^\d+$/.test(fields.get(name)) ? Number(fields.get(name)) : undefined);
  return { step: whole("step"), seat: whole("seat") };
}

export function linkTo({ step, seat }) {
  return new URL(`#${new URLSearchParams({ step, seat })}`, location.href).href;
}

/** Keeps the address at the step on show, once the playback rests: browsers limit how often it may change. */
export function updateAddress(player) {
  clearTimeout(addressTimer);
  if (!player.playing) addressTimer = setTimeout(() => history.replaceState(null, "", linkTo(player)), 300);
}

/** For a replay that the address doesn't lead to. */
export function clearAddress() {
  clearTimeout(addressTimer);
  if (HAS_ADDRESS) history.replaceState(null, "", location.href.split("#")[0]);
}
