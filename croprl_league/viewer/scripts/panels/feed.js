import { centreRow, el } from "../dom.js";

const ROWS_AT_ONCE = 120;

/**
 * A list of things that happen at a step, which follows the playback. What is still to come is grey.
 * A long game has thousands, so only a stretch around the present is in the page.
 */
export function feedView(drawRow, visit, whenEmpty) {
  const node = el("ol.feed");
  let shown = { items: null, start: 0, current: null };
  let rows = [];

  const button = (item, content) => el("button.bare", { type: "button", onclick: () => visit(item) }, content);

  function fillFrom(items, start) {
    const end = start + ROWS_AT_ONCE;
    rows = items.slice(start, end).map((item) => el("li", button(item, drawRow(item))));
    node.replaceChildren(...rows);
    if (start > 0) node.prepend(el("li.note", button(items[start - 1], `${start} earlier…`)));
    if (end < items.length) node.append(el("li.note", button(items[end], `${items.length - end} later…`)));
    if (!items.length) node.append(el("li.note", whenEmpty));
  }

  function show(items, step) {
    const current = items.findLastIndex((item) => item.step <= step);
    if (items === shown.items && current === shown.current) return;
    const stretch = ROWS_AT_ONCE / 3;
    const start = items.length > ROWS_AT_ONCE ? Math.max(0, Math.floor(current / stretch) - 1) * stretch : 0;
    const refilled = items !== shown.items || start !== shown.start;
    if (refilled) fillFrom(items, start);
    shown = { items, start, current };
    rows.forEach((row, index) => {
      row.classList.toggle("ahead", start + index > current);
      row.classList.toggle("now", items[start + index].step === items[current]?.step);
    });
    // In the next frame, when every view has changed, and not under a pointer that is about to click.
    requestAnimationFrame(() => {
      if (refilled || !node.matches(":hover")) centreRow(node, rows[shown.current - shown.start]);
    });
  }
  return { node, show };
}
