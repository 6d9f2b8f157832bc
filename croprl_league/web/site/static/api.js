/** Says how a form went, until the next one is sent. Good news goes by itself. */
export function tell(text, tone) {
  const line = document.querySelector("#outcome");
  Object.assign(line, { textContent: text, className: `banner ${tone}`, hidden: !text, onclick: () => tell("") });
  clearTimeout(line.timer);
  if (tone === "active") line.timer = setTimeout(() => tell(""), 5000);
}

/** `shown` has the values that the page showed, so that the server can refuse a form that is out of date. */
export async function callApi(method, path, body, shown = {}) {
  const ascii = (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const headers = {
    "Content-Type": "application/json",
    "X-Form-Key": document.body.dataset.formKey,
    "X-Shown": JSON.stringify(shown).replace(/[^ -~]/g, ascii),
  };
  const reply = await fetch(`/api/v1/${path}`, { method, headers, body: JSON.stringify(body) }).catch(() => null);
  const answer = await reply?.json().catch(() => null);
  if (!answer) throw new Error("The league didn't answer. Check that it is running, then see whether this was done.");
  if (reply.status === 401) throw new Error("You are no longer signed in. Open your organiser's link again.");
  if (!reply.ok) throw Object.assign(new Error(answer.error), { isOutOfDate: reply.status === 409 });
  return answer;
}
