const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });
const MONTHS = "January February March April May June July August September October November December".split(" ");

function withSign(value, digits, plus = "") {
  if (!/[1-9]/.test(digits)) return digits;
  return (value < 0 ? "−" : plus) + digits;
}

export const money = (value) => withSign(value, `₹${WHOLE.format(Math.abs(value))}`);
export const gain = (value) => withSign(value, money(Math.abs(value)), "+");
export const shortMoney = (value) => withSign(value, `₹${COMPACT.format(Math.abs(value))}`);
export const tonnage = (value) => `${value.toFixed(1)} t`;
export const percent = (fraction) => `${Math.round(100 * fraction)}%`;
export const change = (fraction) => withSign(fraction, percent(Math.abs(fraction)), "+");
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** "HARVEST_SELL" becomes "Harvest sell". */
export const sentenceCase = (name) => name.charAt(0).toUpperCase() + name.slice(1).toLowerCase().replaceAll("_", " ");
export const cropLabel = sentenceCase;

const ACTION_WORDS = {
  HARVEST_SELL: "harvest and sell",
  HARVEST_STORE: "harvest and store",
  SELL_INVENTORY: "sell the store",
};
export const actionWords = (name) => ACTION_WORDS[name] ?? sentenceCase(name).toLowerCase();

export const monthName = (month) => MONTHS[month % 12];
export const yearNumber = (month) => Math.floor(month / 12) + 1;
export const shortDate = (month) => `${monthName(month).slice(0, 3)} Y${yearNumber(month)}`;

export function ordinal(rank) {
  return rank + (["st", "nd", "rd"][rank - 1] ?? "th");
}
