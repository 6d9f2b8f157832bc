import { ReplayError } from "./check.js";

const MAX_MEGABYTES = 400; // below the longest string that browsers can hold

/** Reads a .json or .json.gz file, whatever it is called. */
export async function readReplayFile(file) {
  if (file.size > MAX_MEGABYTES * 2 ** 20) throw tooLarge();
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  return parseJson(first === 0x1f && second === 0x8b ? await unpack(file) : await file.text());
}

/** The file that a page holds as base64. */
export function packedFile({ name, base64 }) {
  return new File([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))], name);
}

export function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    if (!text.trim()) throw new ReplayError("This file is empty.");
    if (text.trimStart().startsWith("{")) throw cutOff();
    throw new ReplayError("This is not a replay. A replay is a .json or .json.gz file.");
  }
}

async function unpack(file) {
  const reader = file.stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const chunks = [];
  for (let size = 0; size <= MAX_MEGABYTES * 2 ** 20; size += chunks.at(-1).length) {
    const { done, value } = await reader.read().catch(() => Promise.reject(cutOff()));
    if (done) return new Blob(chunks).text();
    chunks.push(value);
  }
  await reader.cancel();
  throw tooLarge();
}

function cutOff() {
  return new ReplayError("This replay is cut off or damaged. Download or save it again.");
}

function tooLarge() {
  return new ReplayError(`This file holds more than ${MAX_MEGABYTES} MB, which is the most that the viewer opens.`);
}
