// Every node is built here, and strings only ever become text nodes. So nothing in a replay can be markup.

function fill(node, classes, parts) {
  if (classes.length) node.setAttribute("class", classes.join(" "));
  for (const part of parts.flat(3)) {
    if (part instanceof Node || typeof part === "string" || typeof part === "number") node.append(part);
    else if (part) setAttributes(node, part);
  }
  return node;
}

function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else node.setAttribute(name, value);
  }
}

/** el("p.note", {title: "a", onclick: f, "--width": 1}, "text", child). Parts that are false or null are skipped. */
export function el(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), classes, parts);
}

export function svg(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, parts);
}

export function path(classes, d, ...parts) {
  return svg(`path.${classes}`, { d }, ...parts);
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Returns a function that refills `node` with `draw(...values)`, but only when the values have changed. */
export function redrawn(node, draw) {
  let drawn = null;
  return (...values) => {
    if (drawn?.every((value, index) => value === values[index])) return;
    drawn = values;
    node.replaceChildren();
    fill(node, [], [draw(...values)]);
  };
}

export function card(name, title, ...parts) {
  return el(`section.card.${name}`, el("h2", title), ...parts);
}

/** Scrolls a list to one of its rows, and leaves the page where it is. */
export function centreRow(list, row) {
  list.scrollTop = row ? row.offsetTop - (list.clientHeight - row.offsetHeight) / 2 : 0;
}
