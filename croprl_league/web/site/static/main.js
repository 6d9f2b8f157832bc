import { wireCalls } from "./calls.js";
import { keepFresh } from "./live.js";
import { showLocalTimes } from "./times.js";
import { wireUpload } from "./upload.js";

/** An invitation carries its token in the fragment, which is never sent to a server. */
function takeInvitation() {
  const field = document.querySelector("#token");
  if (!field || !location.hash) return;
  field.value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  field.form.querySelector("button").focus();
}

takeInvitation();
addEventListener("hashchange", takeInvitation);
showLocalTimes(document);
wireUpload(document.querySelector("#upload"));
wireCalls();
keepFresh();
