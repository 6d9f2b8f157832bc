// Path data for the drawings. A farm is a 10 by 10 plot, seen from above one corner.

/** u runs down to the right, v down to the left, and z is pixels above the ground. */
export function iso(u, v, z = 0) {
  return [130 + (u - v) * 12, 46 + (u + v) * 6.4 - z].map(tenth);
}

export const tenth = (value) => Math.round(value * 10) / 10;

export const face = (...corners) => `M${corners.map((corner) => iso(...corner)).join("L")}z`;

export const patch = (u, v, uEnd, vEnd, z = 0) => face([u, v, z], [uEnd, v, z], [uEnd, vEnd, z], [u, vEnd, z]);

export const leftWall = (u, uEnd, v, low, high) => face([u, v, low], [uEnd, v, low], [uEnd, v, high], [u, v, high]);

export const rightWall = (u, v, vEnd, low, high) => face([u, v, low], [u, vEnd, low], [u, vEnd, high], [u, v, high]);

export function oval(x, y, rx, ry = rx) {
  const arc = `a${tenth(rx)} ${tenth(ry)} 0 1 0`;
  return `M${tenth(x - rx)} ${tenth(y)}${arc} ${2 * tenth(rx)} 0${arc} ${-2 * tenth(rx)} 0z`;
}

/** A pointed leaf from (x, y) to (x + dx, y + dy), bowed upwards by `arch`. */
export function blade(x, y, dx, dy, width, arch = 0) {
  const across = width / Math.hypot(dx, dy);
  const bulge = (side) => [x + dx / 2 - side * dy * across, y + dy / 2 + side * dx * across - arch].map(tenth);
  const [root, tip] = [[x, y].map(tenth), [x + dx, y + dy].map(tenth)];
  return `M${root}Q${bulge(1)} ${tip}Q${bulge(-1)} ${root}z`;
}

export const placedAt = (u, v, more = "") => ({ transform: `translate(${iso(u, v)})${more}` });
