// Shows what the server makes of a pasted class list, and then invites the teams that are new.

import { callApi, tell } from "./api.js";
import { addSlips } from "./invitations.js";
import { refresh } from "./live.js";

const STATUSES = { new: "New", repeated: "Skipped: listed above", exists: "Skipped: a team already" };

export function wireClassList(form) {
  if (!form) return;
  const { text, column, header } = form.elements;
  const [preview, invite] = [form.querySelector("#preview"), form.querySelector("#invite")];
  let names = [];

  function row({ name, status, problem }) {
    const line = document.createElement("tr");
    line.className = { new: "", invalid: "bad" }[status] ?? "muted";
    for (const cell of [name, STATUSES[status] ?? `Skipped. ${problem}`]) line.insertCell().textContent = cell;
    return line;
  }

  async function show(choices) {
    const asked = text.value;
    const answer = await callApi("POST", "teams/preview", { text: asked, ...choices });
    if (asked !== text.value) return;
    names = answer.lines.filter((line) => line.status === "new").map((line) => line.name);
    column.replaceChildren(...answer.columns.map((name) => new Option(name, name, false, name === answer.column)));
    header.checked = answer.header;
    preview.querySelector("tbody").replaceChildren(...answer.lines.map(row));
    invite.textContent = `Invite ${names.length} team${names.length === 1 ? "" : "s"}`;
    invite.disabled = !names.length;
    preview.hidden = false;
  }

  async function send() {
    invite.disabled = true;
    preview.hidden = true;
    addSlips((await callApi("POST", "teams", { names })).invitations);
    form.reset();
    await refresh(document.querySelector("#teams"));
  }

  const on = (target, kind, action) =>
    target.addEventListener(kind, (event) => {
      event.preventDefault();
      tell("");
      action().catch((error) => tell(error.message, "failed"));
    });
  on(form, "submit", () => show({}));
  on(header, "change", () => show({ header: header.checked }));
  on(column, "change", () => show({ header: header.checked, column: column.value }));
  on(invite, "click", send);
  text.addEventListener("input", () => (preview.hidden = true));
}
