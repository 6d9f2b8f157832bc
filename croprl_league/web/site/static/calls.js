// The organiser's forms. Each names a call to the JSON API, such as data-call="POST seasons".

import { callApi, tell } from "./api.js";
import { addSlips, removeSlip, renameSlip } from "./invitations.js";
import { refresh } from "./live.js";

function jsonValue(field) {
  if (field.type === "datetime-local" && field.value) return new Date(field.value).toISOString();
  return field.value || null;
}

function keepSlipsTrue(method, path, answer) {
  const team = path.match(/^teams\/(\d+)(\/token)?$/)?.[1];
  if (team && method === "DELETE") removeSlip(team);
  if (team && method === "PATCH") renameSlip(team, answer.name);
  addSlips(answer.invitations ?? []);
}

async function call(form) {
  const [method, path] = form.dataset.call.split(" ");
  const shown = JSON.parse(form.dataset.shown ?? "{}");
  let fields = [...form.querySelectorAll("[name]")];
  if ("changesOnly" in form.dataset) {
    fields = fields.filter((field) => field.value !== field.defaultValue);
    for (const field of fields) shown[field.name] = field.defaultValue;
  }
  const lowered = fields.filter((field) => field.dataset.confirmLower && +field.value < +field.defaultValue);
  if (!lowered.every((field) => confirm(field.dataset.confirmLower))) return;
  tell("");
  try {
    const body = Object.fromEntries(fields.map((field) => [field.name, jsonValue(field)]));
    keepSlipsTrue(method, path, await callApi(method, path, body, shown));
    await refresh(form);
    tell(form.dataset.done, "active");
  } catch (error) {
    if (error.isOutOfDate) await refresh(form);
    tell(error.message, "failed");
  }
}

export function wireForms() {
  // A double click's second half could land on the button that has replaced the first, as Enable does Disable.
  const dropRepeat = (event) => {
    if (event.detail < 2 || !event.target.closest("button")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  document.addEventListener("click", dropRepeat, true);
  document.addEventListener("submit", async (event) => {
    const form = event.target;
    const refused = form.ariaBusy === "true" || (form.dataset.confirm && !confirm(form.dataset.confirm));
    if (refused || form.dataset.call) event.preventDefault();
    if (refused || !form.dataset.call) return;
    form.ariaBusy = "true";
    await call(form);
    form.ariaBusy = null;
  });
}
