import { el, redrawn, setText } from "../dom.js";
import { cropLabel, money, sentenceCase, tonnage } from "../format.js";
import { icon, seatLabel } from "../icons.js";
import { describeActivity } from "./activity.js";
import { fieldCondition } from "./field.js";
import { waterShare } from "./plot.js";

/** The numbers under one farm. Of a rival's, a person who is playing sees only the crop. */
export function plaqueView(story, seat, onclick) {
  const [worth, crop, activity] = [el("b.worth", { title: "Net worth" }), el("div.standing-crop"), el("div.activity")];
  const [soil, water, cash, debt, store] = ["soil", "water", "cash", "debt", "store"].map((name) => el(`dd.${name}`));
  const fact = (value) => el("div", el("dt", sentenceCase(value.className)), value);
  const choose = el("button.bare", { type: "button", onclick }, seatLabel(story, seat));
  const node = el(
    "div.plaque",
    el("header", choose, worth),
    crop,
    story.knows(seat) && el("dl", [soil, water, cash, debt, store].map(fact)),
    story.knows(seat) ? activity : el("div.secret", "Its money, soil and store are secret"),
  );

  const showActivity = redrawn(activity, (symbol, words, queued) => [
    icon(symbol),
    el("span", words),
    queued > 0 && el("small.queued", { title: "To be sold at this month's clearing" }, `${tonnage(queued)} queued`),
  ]);
  const showCrop = redrawn(crop, (name, age, condition) => {
    if (!name) return el("span.muted", "Fallow");
    const months = el("span.muted", `${age}/${story.cropRules(name).growthMonths} mo`);
    return [el("span", cropLabel(name)), months, condition !== "growing" && el(`span.tag.${condition}`, condition)];
  });

  function show(step) {
    const farm = story.farm(step, seat);
    showCrop(story.crop(farm.active_crop_type), farm.crop_age_months, fieldCondition(story, farm));
    if (!story.knows(seat)) return;
    setText(worth, money(farm.net_worth));
    showMeter(soil, farm.soil_nitrogen, farm.soil_nitrogen);
    showMeter(water, farm.current_water_level, waterShare(story, farm));
    showMoney(cash, farm.cash_balance, farm.cash_balance < 0);
    showMoney(debt, farm.current_debt, farm.current_debt > 0);
    const stored = story.crop(farm.stored_crop_type)?.toLowerCase();
    setText(store, stored ? `${tonnage(farm.stored_amount)} ${stored}, ${farm.stored_age_months} mo` : "empty");
    const [symbol, words] = describeActivity(story, step, seat);
    showActivity(
      symbol,
      words,
      Object.values(farm.queued_tons).reduce((sum, tons) => sum + tons, 0),
    );
    activity.dataset.symbol = symbol;
    activity.title = (story.answered(step, seat) && story.answer(step, seat).refusal) || "";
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
