/** An invitation carries its token in the fragment, which is never sent to a server as part of an address. */
export function wireJoin(field) {
  if (!field) return;
  const invited = document.querySelector("#invited");

  async function sayWhose() {
    const token = field.value.match(/crl_[0-9a-f]{32}/)?.[0];
    invited.hidden = true;
    if (!token) return;
    const reply = await fetch("/api/v1/me", { headers: { Authorization: `Bearer ${token}` } });
    if (!reply.ok || !field.value.includes(token)) return;
    invited.querySelector("b").textContent = (await reply.json()).team?.name ?? "the organiser";
    invited.hidden = false;
  }

  function takeInvitation() {
    if (!location.hash) return;
    field.value = location.hash.slice(1);
    history.replaceState(null, "", location.pathname);
    field.form.querySelector("button").focus();
    sayWhose();
  }

  takeInvitation();
  addEventListener("hashchange", takeInvitation);
  field.addEventListener("input", sayWhose);
}
