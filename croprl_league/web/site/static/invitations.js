// Teams' links. They exist only in this page, so it warns before they are lost.

import { tell } from "./api.js";

const card = document.querySelector("#invitations");
const invitations = new Map(); // by team id
const unsaved = new Set();

function draw() {
  for (const slip of card.querySelectorAll(".slip")) slip.remove();
  for (const [id, { team, token, link }] of invitations) {
    const slip = card.querySelector("template").content.cloneNode(true);
    slip.querySelector("b").textContent = team;
    slip.querySelector("code").textContent = `${link.split(/[?#]/)[0]}\nToken: ${token}`;
    const field = Object.assign(slip.querySelector("input"), { value: link, onfocus: () => field.select() });
    field.addEventListener("copy", () => unsaved.delete(id));
    card.append(slip);
  }
  card.hidden = !invitations.size;
}

export function addSlips(added) {
  if (!added.length) return;
  for (const invitation of added) {
    invitations.set(invitation.id, invitation);
    unsaved.add(invitation.id);
  }
  draw();
  card.scrollIntoView({ block: "nearest" });
}

export function removeSlip(team) {
  invitations.delete(+team);
  unsaved.delete(+team);
  draw();
}

export function renameSlip(team, name) {
  if (invitations.has(+team)) invitations.get(+team).team = name;
  draw();
}

/** A name that a spreadsheet would run as a formula gets a ' before it. */
function lines(cell, separator) {
  const inert = (name) => name.replace(/^[=+\-@]/, "'$&");
  return [...invitations.values()].map(({ team, link }) => [inert(team), link].map(cell).join(separator));
}

/** navigator.clipboard is missing on plain HTTP, which a classroom may well use. */
function copyAll() {
  const fill = (event) => {
    event.preventDefault();
    event.clipboardData.setData("text/plain", lines(String, "\t").join("\n"));
    unsaved.clear();
    tell("Copied: a team and its link on each line.", "active");
  };
  document.addEventListener("copy", fill, { once: true });
  document.execCommand("copy");
}

function download() {
  const rows = ["team,link", ...lines((text) => `"${text.replaceAll('"', '""')}"`, ",")];
  const file = new Blob(["\ufeff", rows.join("\r\n"), "\r\n"], { type: "text/csv" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "team-links.csv" }).click();
  unsaved.clear();
}

export function wireInvitations() {
  if (!card) return;
  document.querySelector("#copy-links").addEventListener("click", copyAll);
  document.querySelector("#download-links").addEventListener("click", download);
  document.querySelector("#print").addEventListener("click", () => print()); // it may be cancelled, so it saves nothing
  addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
}
