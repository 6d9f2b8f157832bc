// The three ways a replay arrives: embedded in the page, posted by the page that frames it, or as a file.

import { releaseClickedButton } from "./controls/keyboard.js";
import { clearAddress, HAS_ADDRESS, linkedPlace } from "./controls/link.js";
import { restoreTheme } from "./controls/theme.js";
import { el } from "./dom.js";
import { clearNotices, notices, showProblem } from "./notices.js";
import { welcomeScreen } from "./panels/masthead.js";
import { playAtTable } from "./play/table.js";
import { checkReplay, ReplayError } from "./replay/check.js";
import { packedFile, parseJson, readReplayFile } from "./replay/file.js";
import { fileOriginal, parsedOriginal } from "./replay/saving.js";
import { Story } from "./replay/story.js";
import { replayScreen } from "./screen.js";

const filePicker = el("input", { type: "file", accept: ".json,.gz", hidden: "" });
const pickFile = () => filePicker.click();
const stage = el("div.stage", welcomeScreen(pickFile));
let onScreen = null;
let hosted = {}; // what Kaggle has told us so far: environment, agents, logs and step. Our own pages add file or you

/** Whatever is on screen stays there unless the new replay can be shown. */
function present(source, { step = 0, seat, playing, speed = 1, linkable, original }) {
  checkReplay(source.environment);
  const story = new Story(source);
  const next = replayScreen(story, {
    chooseFile: pickFile,
    linkable,
    original: original ?? parsedOriginal(source.environment),
  });
  next.player.speed = speed;
  next.player.visit(step, seat);
  onScreen?.close();
  onScreen = next;
  if (!linkable) clearAddress();
  stage.replaceChildren(next.node);
  clearNotices();
  document.title = `${story.names.join(" v ").slice(0, 120)} · CropRL replay`;
  if (playing) next.player.play();
}

const mayAutoplay = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;

async function reportingProblems(prefix, action) {
  try {
    await action();
  } catch (error) {
    showProblem(
      prefix + (error instanceof ReplayError ? error.message : `This replay can't be read: ${error.message}`),
    );
  }
}

async function openEmbedded() {
  const holder = document.getElementById("episode");
  const text = holder?.textContent ?? "";
  holder?.remove();
  // The text is Kaggle's script that sets window.kaggle, or bare JSON. See the end of index.html.
  const json = text.includes("{") && (text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1) || "{");
  if (json) window.kaggle = parseJson(json);
  hosted = { ...window.kaggle };
  if (hosted.you !== undefined) {
    onScreen = playAtTable(stage, hosted);
    return;
  }
  const file = hosted.file && packedFile(hosted.file);
  if (file) hosted.environment = await readReplayFile(file);
  if (!hosted.environment) return;
  const original = file ? fileOriginal(file) : parsedOriginal(hosted.environment, json);
  const { step, seat } = linkedPlace();
  const playing = step === undefined && hosted.playing && mayAutoplay();
  present(hosted, { step: step ?? (Number(hosted.step) || 0), seat, playing, linkable: HAS_ADDRESS, original });
}

function receive({ environment, replay, agents, step }) {
  const stepped = typeof step === "number" && !Number.isNaN(step);
  if (stepped) hosted.step = step;
  if (agents) hosted.agents = agents;
  if (environment) hosted.environment = { ...hosted.environment, ...environment }; // it may come in parts
  if (replay) hosted.environment = replay;
  if (replay || environment?.steps) hosted.logs = undefined;
  if (replay || ((environment || agents) && hosted.environment?.steps?.length)) {
    const place = onScreen?.player ?? { step: hosted.step };
    present(hosted, stepped ? { ...place, step, playing: false } : place);
  } else if (stepped) {
    onScreen?.player.visit(step);
  }
}

function openFile(file) {
  if (!file || hosted.you !== undefined) return;
  reportingProblems(`${file.name}: `, async () => {
    present({ environment: await readReplayFile(file) }, { playing: mayAutoplay(), original: fileOriginal(file) });
  });
}

filePicker.addEventListener("change", () => {
  openFile(filePicker.files[0]);
  filePicker.value = ""; // so that the same file can be opened again
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  openFile(event.dataTransfer.files[0]);
});
addEventListener("message", ({ source, data }) => {
  if (source === window.parent && data && hosted.you === undefined) reportingProblems("", () => receive(data));
});
addEventListener("hashchange", () => {
  const { step, seat } = linkedPlace();
  if (step !== undefined) onScreen?.player?.visit(step, seat);
});
document.body.addEventListener("keydown", (event) => onScreen?.onKey(event));
document.body.addEventListener("click", releaseClickedButton);

restoreTheme();
document.body.prepend(stage, notices, filePicker);
reportingProblems("", openEmbedded);
if (window.parent !== window) window.parent.postMessage({ ready: true }, "*");
