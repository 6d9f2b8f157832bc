import { wireForms } from "./calls.js";
import { wireClassList } from "./class-list.js";
import { wireInvitations } from "./invitations.js";
import { wireJoin } from "./join.js";
import { keepFresh } from "./live.js";
import { showLocalTimes } from "./times.js";
import { wireUpload } from "./upload.js";

wireJoin(document.querySelector("#token"));
showLocalTimes(document);
wireUpload(document.querySelector("#upload"));
wireClassList(document.querySelector("#class-list"));
wireInvitations();
wireForms();
keepFresh();
document.documentElement.classList.add("wired");
