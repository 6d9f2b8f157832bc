import { actionName } from "../game.js";
import { clamp, range } from "../numbers.js";
import { checkReplay } from "./check.js";

const FAILURES = { ERROR: "Crashed", TIMEOUT: "Timed out", INVALID: "Disqualified" };

/** A checked replay, and the questions that the views ask of it. Step k holds an action and the state after it. */
export class Story {
  constructor({ environment, agents, logs }) {
    checkReplay(environment);
    this.steps = environment.steps;
    this.config = environment.configuration;
    this.info = environment.info ?? {};
    this.logs = Array.isArray(logs) ? logs : [];
    this.last = this.steps.length - 1;
    this.seats = range(this.steps[0].length);
    this.names = this.seats.map((seat) => {
      const candidates = [agents?.[seat]?.name, this.info.TeamNames?.[seat], this.info.Agents?.[seat]?.Name];
      return candidates.find((name) => typeof name === "string" && name.trim())?.slice(0, 200) ?? `Player ${seat}`;
    });
    this.finished = this.steps[this.last].every(({ status }) => status !== "ACTIVE");
    this.exits = this.seats.map((seat) => this.#findExit(seat));
    /** Each step's place on the time axis, in months. */
    this.times = this.steps.map((_, step) => {
      const { months_elapsed, slots_left } = this.world(step);
      return months_elapsed + clamp(1 - slots_left / this.config.actionSlots, 0, 1);
    });
    this.monthEnds = range(this.steps.length).filter((step) => this.endsMonth(step));
  }

  /** The keys that all seats share are stored on seat 0 only. */
  world(step) {
    return this.steps[step][0].observation;
  }

  farm(step, seat) {
    return this.steps[step][seat].observation;
  }

  month(step) {
    return this.world(step).months_elapsed;
  }

  /** The month in which this step's actions were taken. */
  monthOfAction(step) {
    return this.month(Math.max(0, step - 1));
  }

  spot(step, crop) {
    return this.world(step)[`market_price_crop_${crop}`];
  }

  endsMonth(step) {
    if (step === 0) return false;
    if (this.month(step) > this.month(step - 1)) return true;
    // The calendar stays put at the last month end. A game whose last bots all failed stops without one.
    return this.world(step).slots_left === 0 && this.seats.some((seat) => this.answered(step, seat));
  }

  wasAsked(step, seat) {
    return step > 0 && this.steps[step - 1][seat].status === "ACTIVE";
  }

  answered(step, seat) {
    return this.wasAsked(step, seat) && !Object.hasOwn(FAILURES, this.steps[step][seat].status);
  }

  /** The name of the action that took effect, if one did. */
  deed(step, seat) {
    const { action, observation } = this.steps[step][seat];
    return this.answered(step, seat) && !observation.last_action_error ? actionName(action) : undefined;
  }

  /** How the seat left the game, if it had by this step: {step, label, failed, message}. */
  exit(step, seat) {
    return this.exits[seat]?.step <= step ? this.exits[seat] : undefined;
  }

  /** Exactly what the bot was given before it answered at this step. */
  seen(step, seat) {
    const { secret: _hidden, ...observation } = { ...this.world(step - 1), ...this.farm(step - 1, seat) };
    return observation;
  }

  /** Kaggle's logs gain an entry at every reset too, so they line up with the steps from the end. */
  log(step, seat) {
    return this.logs[this.logs.length - this.steps.length + step]?.[seat] ?? {};
  }

  /** Best first. Equal scores share a rank, and a bot that failed has no score and ranks last. */
  standings(step) {
    const scores = this.steps[step].map(({ reward }) => reward ?? -Infinity);
    return this.seats
      .map((seat) => ({
        seat,
        score: this.steps[step][seat].reward,
        rank: 1 + scores.filter((score) => score > scores[seat]).length,
      }))
      .sort((a, b) => a.rank - b.rank);
  }

  #findExit(seat) {
    const step = this.steps.findIndex((state) => !state[0].observation.farms[seat].active);
    if (step < 0) return undefined;
    const { status } = this.steps[step][seat];
    if (!Object.hasOwn(FAILURES, status)) return { step, label: "Bankrupt", failed: false, message: "" };
    const recorded = [this.info.failures].flat().find((failure) => failure?.seat === seat);
    const message = String(recorded?.message ?? this.log(step, seat).stderr ?? "").trim();
    return { step, label: FAILURES[status], failed: true, message };
  }
}
