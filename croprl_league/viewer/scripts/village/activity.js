import { sentenceCase } from "../format.js";

const ACTIVITIES = {
  WAIT: ["wait", "Waits"],
  IRRIGATE: ["drop", "Irrigates"],
  FERTILIZE: ["sack", "Fertilizes"],
  HARVEST_STORE: ["store", "Harvests, stores"],
  HARVEST_SELL: ["sell", "Harvests, sells"],
  SELL_INVENTORY: ["sell", "Sells the store"],
  TAKE_LOAN: ["bank", "Takes a loan"],
  REPAY_LOAN: ["bank", "Repays the loan"],
  POST_MESSAGE: ["post", "Posts"],
};

/** A seat's answer at this step, as [icon, words]. */
export function describeActivity(story, step, seat) {
  const exit = story.exit(step, seat);
  if (exit) return ["warning", exit.label];
  if (!story.answered(step, seat)) return ["wait", story.finished ? "Finished" : "To move"];
  const { name, refusal } = story.answer(step, seat);
  if (refusal || !name) {
    return ["illegal", name ? `Illegal: ${sentenceCase(name).toLowerCase()}` : "Unreadable action"];
  }
  if (story.notes[seat].get(step)?.fallback) return ["help", "Falls back"];
  return ACTIVITIES[name] ?? ["sprout", sentenceCase(name.replace("PLANT", "PLANTS"))];
}
