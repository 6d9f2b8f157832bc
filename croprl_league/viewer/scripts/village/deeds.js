import { sentenceCase } from "../format.js";
import { actionName } from "../game.js";

const DEEDS = {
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

/** A seat's last action, as [icon, words]. */
export function describeDeed(story, step, seat) {
  const exit = story.exit(step, seat);
  if (exit) return ["warning", exit.label];
  if (!story.answered(step, seat)) return ["wait", "Ready"];
  const name = actionName(story.steps[step][seat].action);
  if (story.farm(step, seat).last_action_error || !name) {
    return ["illegal", name ? `Illegal: ${sentenceCase(name).toLowerCase()}` : "Unreadable action"];
  }
  return DEEDS[name] ?? ["sprout", sentenceCase(name.replace("PLANT", "PLANTS"))];
}
