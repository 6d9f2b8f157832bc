// A replay's original is {name, read}, where read() gives its file as a Blob.

import { el } from "../dom.js";

const UNNAMED = "replay.json.gz";

export function fileOriginal(file) {
  return { name: file.name, read: async () => file };
}

/** `text` is the JSON that `environment` was read from, under that key, if the page has it. */
export function parsedOriginal(environment, text) {
  const name = String(environment.info?.file_name ?? UNNAMED);
  // Numbers are kept as they were written, because Python tells 7.0 from 7.
  const asWritten = (_, value, context) => (typeof value === "number" && JSON.rawJSON?.(context.source)) || value;
  function read() {
    const json = new Blob([JSON.stringify(text ? JSON.parse(text, asWritten).environment : environment)]);
    return new Response(name.endsWith(".gz") ? json.stream().pipeThrough(new CompressionStream("gzip")) : json).blob();
  }
  return { name, read };
}

/** The sandboxed frames of a league and of a notebook allow no download. */
export const maySave = () => origin !== "null" || location.protocol === "file:";

export async function saveOriginal({ name, read }) {
  el("a", { href: URL.createObjectURL(await read()), download: name }).click();
}
