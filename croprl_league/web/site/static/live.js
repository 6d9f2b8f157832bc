// A page updates itself by fetching its own address again, and swapping in each [data-part] that has changed.

import { showLocalTimes } from "./times.js";

const markupOf = new Map([...document.querySelectorAll("[data-part]")].map((part) => [part.id, part.outerHTML]));
let [asked, answered] = [0, 0];

function inUse(part) {
  const selection = getSelection();
  const typedIn = [...part.querySelectorAll("input")].some((field) => field.value !== field.defaultValue);
  const focused = part.querySelector(":is(input, select, pre):focus, :focus-visible, details[open]");
  return typedIn || focused || (!selection.isCollapsed && selection.containsNode(part, true));
}

/** Leaves alone a part that the reader is using, unless it holds `finishedForm`. */
export async function refresh(finishedForm) {
  const number = ++asked;
  const reply = await fetch(location.href).catch(() => null);
  document.querySelector("#offline").hidden = Boolean(reply);
  if (!reply?.ok) return;
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  if (number < answered) return; // a later look came back first
  answered = number;
  for (const fresh of page.querySelectorAll("[data-part]")) {
    const part = document.getElementById(fresh.id);
    if (!part) continue;
    const mayStay = markupOf.get(fresh.id) === fresh.outerHTML || inUse(part);
    if (mayStay && !part.contains(finishedForm ?? null)) continue;
    markupOf.set(fresh.id, fresh.outerHTML);
    part.replaceWith(fresh);
  }
  showLocalTimes(document);
}

export function keepFresh() {
  const seconds = document.querySelector("[data-refresh]")?.dataset.refresh;
  if (!seconds) return;
  setTimeout(() => (document.hidden ? keepFresh() : refresh().finally(keepFresh)), 1000 * seconds);
}
