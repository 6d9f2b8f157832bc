import { centreRow, el } from "../dom.js";

const ROWS_AT_ONCE = 120;

/**
 * A list of things that happen at a step, which follows the playback. What is still to come is faint.
 * A long game has thousands, so only a stretch around the present is in the page.
 */
export function feedView(drawRow, visit, whenEmpty) {
  const node = el("ol.feed");
  let shown = { items: null, start: 0, current: null };

  function fillFrom(items, start) {
    const button = (item) => el("button.bare", { type: "button", onclick: () => visit(item) }, drawRow(item));
    const rows = items.slice(start, start + ROWS_AT_ONCE).map((item) => el("li", button(item)));
    const left = items.length - start - rows.length;
    if (left) rows.push(el("li.note", el("button.bare", { onclick: () => visit(items.at(-left)) }, `${left} more…`)));
    node.replaceChildren(...(rows.length ? rows : [el("li.note", whenEmpty)]));
  }

  function show(items, step) {
    const current = items.findLastIndex((item) => item.step <= step);
    if (items === shown.items && current === shown.current) return;
    const stretch = ROWS_AT_ONCE / 3;
    const start = items.length > ROWS_AT_ONCE ? Math.max(0, Math.floor(current / stretch) - 1) * stretch : 0;
    if (items !== shown.items || start !== shown.start) fillFrom(items, start);
    shown = { items, start, current };
    items.slice(start, start + ROWS_AT_ONCE).forEach((item, index) => {
      node.children[index].classList.toggle("ahead", item.step > step);
      node.children[index].classList.toggle("now", item.step === items[current]?.step);
    });
    // In the next frame, when every view has changed, and not under a pointer that is about to click.
    requestAnimationFrame(() => node.matches(":hover") || centreRow(node, node.children[shown.current - shown.start]));
  }
  return { node, show };
}
