export const range = (length) => Array.from({ length }, (_, index) => index);

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** The least and the greatest. Math.min(...values) overflows the stack on a long game. */
export function extent(values) {
  return [values.reduce((a, b) => Math.min(a, b), Infinity), values.reduce((a, b) => Math.max(a, b), -Infinity)];
}

/** Maps [low, high] onto [from, to], to a tenth of a pixel. */
export function scale([low, high], [from, to]) {
  return (value) => Math.round(10 * (from + ((value - low) / (high - low || 1)) * (to - from))) / 10;
}

/** At most about `count` round values from low to high. */
export function roundTicks(low, high, count) {
  const rough = (high - low) / count || 1;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const gap = [1, 2, 5, 10].map((multiple) => multiple * unit).find((size) => size >= rough);
  const first = Math.ceil(low / gap);
  return range(Math.floor(high / gap) - first + 1).map((index) => (first + index) * gap);
}

export const polyline = (points) => `M${points.join("L")}`;
