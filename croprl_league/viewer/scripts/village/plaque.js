import { el, redrawn, setText } from "../dom.js";
import { cropLabel, money, sentenceCase, tonnage } from "../format.js";
import { icon, seatLabel } from "../icons.js";
import { cropRules } from "../replay/history.js";
import { describeDeed } from "./deeds.js";
import { fieldCondition } from "./field.js";
import { waterShare } from "./plot.js";

/** The numbers under one farm. */
export function plaqueView(story, seat, onclick) {
  const [worth, crop, deed] = [el("b.worth", { title: "Net worth" }), el("div.standing-crop"), el("div.deed")];
  const [soil, water, cash, debt, store] = ["soil", "water", "cash", "debt", "store"].map((name) => el(`dd.${name}`));
  const fact = (value) => el("div", el("dt", sentenceCase(value.className)), value);
  const choose = el("button.bare", { type: "button", onclick }, seatLabel(story, seat));
  const node = el(
    "div.plaque",
    el("header", choose, worth),
    crop,
    el("dl", [soil, water, cash, debt, store].map(fact)),
    deed,
  );

  const showDeed = redrawn(deed, (symbol, words, queued) => [
    icon(symbol),
    el("span", words),
    queued > 0 && el("small.queued", { title: "To be sold at this month's clearing" }, `${tonnage(queued)} queued`),
  ]);
  const showCrop = redrawn(crop, (id, age, condition) => {
    if (!id) return el("span.muted", "Fallow");
    const months = el("span.muted", `${age}/${cropRules(story, id).growthMonths} mo`);
    return [el("span", cropLabel(id)), months, condition !== "growing" && el(`span.tag.${condition}`, condition)];
  });

  function show(step) {
    const farm = story.farm(step, seat);
    setText(worth, money(farm.net_worth));
    showCrop(farm.active_crop_type, farm.crop_age_months, fieldCondition(story, farm));
    showMeter(soil, farm.soil_nitrogen, farm.soil_nitrogen);
    showMeter(water, farm.current_water_level, waterShare(story, farm));
    showMoney(cash, farm.cash_balance, farm.cash_balance < 0);
    showMoney(debt, farm.current_debt, farm.current_debt > 0);
    const stored = `${tonnage(farm.stored_amount)} ${cropLabel(farm.stored_crop_type).toLowerCase()}`;
    setText(store, farm.stored_crop_type ? `${stored}, ${farm.stored_age_months} mo` : "empty");
    const [symbol, words] = describeDeed(story, step, seat);
    showDeed(
      symbol,
      words,
      Object.values(farm.queued_tons).reduce((sum, tons) => sum + tons, 0),
    );
    deed.dataset.symbol = symbol;
    deed.title = farm.last_action_error ?? "";
  }
  return { node, show };
}

function showMeter(node, value, share) {
  setText(node, value.toFixed(2));
  node.style.setProperty("--share", share.toFixed(2));
}

function showMoney(node, value, worrying) {
  setText(node, money(value));
  node.classList.toggle("bad", worrying);
}
