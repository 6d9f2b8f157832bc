import { el } from "./dom.js";
import { icon, iconButton } from "./icons.js";

const TOAST_MILLISECONDS = 1800;

export const notices = el("div.notices");

/** Stays until it is dismissed, or a replay opens. */
export function showProblem(message) {
  const dismiss = iconButton("close", "Dismiss", clearNotices);
  notices.replaceChildren(el("div.problem", { role: "alert" }, icon("warning"), el("span", message), dismiss));
}

export function showToast(message, milliseconds = TOAST_MILLISECONDS) {
  const toast = el("div.toast", { role: "status" }, message);
  notices.replaceChildren(toast);
  setTimeout(() => toast.remove(), milliseconds);
}

export function clearNotices() {
  notices.replaceChildren();
}

export async function copyText(text, confirmation) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Notebook frames and plain http have no clipboard API, but still allow the older way.
    const supply = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", supply);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", supply);
    if (!copied) return showProblem("This browser won't let the page copy. Select the text and copy it yourself.");
  }
  showToast(confirmation);
}
