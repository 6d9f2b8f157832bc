// The organiser's forms. Each names a call to the JSON API, such as data-call="POST teams".

import { refresh } from "./live.js";

function jsonValue(field) {
  if (field.type === "textarea") return field.value.split("\n").filter((line) => line.trim());
  if (field.type === "datetime-local" && field.value) return new Date(field.value).toISOString();
  return field.value || null;
}

function tell(form, text, tone) {
  const line = Object.assign(document.createElement("p"), { className: `banner outcome ${tone}`, textContent: text });
  line.role = "alert";
  form.append(line);
}

function showInvitations(invitations) {
  const card = document.querySelector("#invitations");
  for (const { team, token, link } of invitations) {
    const slip = card.querySelector("template").content.cloneNode(true);
    slip.querySelector("b").textContent = team;
    slip.querySelector("code").textContent = `${link.split("#")[0]}\nToken: ${token}`;
    Object.assign(slip.querySelector("input"), { value: link, onfocus: (event) => event.target.select() });
    card.append(slip);
    card.hidden = false;
    card.scrollIntoView({ block: "nearest" });
  }
}

async function call(form) {
  const [method, path] = form.dataset.call.split(" ");
  const fields = [...form.querySelectorAll("[name]")].map((field) => [field.name, jsonValue(field)]);
  const headers = { "Content-Type": "application/json", "X-Form-Key": document.body.dataset.formKey };
  const reply = await fetch(`/api/v1/${path}`, { method, headers, body: JSON.stringify(Object.fromEntries(fields)) });
  const answer = await reply.json();
  if (!reply.ok) throw new Error(answer.error);
  showInvitations(answer.invitations ?? []);
  if (form.dataset.done) tell(form, form.dataset.done, "active");
  else form.reset();
  await refresh(form);
}

export function wireCalls() {
  document.querySelector("#print")?.addEventListener("click", () => print());
  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (!form.dataset.call) return;
    event.preventDefault();
    if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
    const button = form.querySelector("button");
    form.querySelector(".outcome")?.remove();
    button.disabled = true;
    await call(form).catch((error) => tell(form, error.message, "failed"));
    button.disabled = false;
  });
}
