import { actionName } from "../game.js";
import { clamp, range } from "../numbers.js";
import { recordedCrops, recordedEvents } from "./events.js";
import { notesBySeat } from "./notes.js";
import { CROPS_OF_0_1_0, rebuiltEvents } from "./upgrade.js";

const FAILURES = { ERROR: "Crashed", TIMEOUT: "Timed out", INVALID: "Disqualified" };
const DEPARTURES = { bankrupt: "Bankrupt", forfeited: "Failed", left: "Out" };

/**
 * A checked replay, and the questions that the views ask of it.
 * Step k is the observation whose `step` is k, the answers to it, and what followed them.
 */
export class Story {
  /** `you` is the seat of a person who is playing. The steps then hold only what that seat may see. */
  constructor({ environment, agents, logs, you }) {
    this.steps = environment.steps;
    this.config = environment.configuration;
    this.info = environment.info ?? {};
    this.logs = Array.isArray(logs) ? logs : [];
    this.you = you;
    this.last = this.steps.length - 1;
    this.seats = range(this.steps[0].length);
    this.names = this.seats.map((seat) => {
      const candidates = [agents?.[seat]?.name, this.info.TeamNames?.[seat], this.info.Agents?.[seat]?.Name];
      return candidates.find((name) => typeof name === "string" && name.trim())?.slice(0, 200) ?? `Player ${seat}`;
    });
    this.notes = notesBySeat(environment.notes, this.seats, this.last);
    this.crops = recordedCrops(this.steps) ?? CROPS_OF_0_1_0;
    this.events = recordedCrops(this.steps) ? recordedEvents(this.steps) : rebuiltEvents(environment);
    this.#byKind = Map.groupBy(this.events, ({ kind }) => kind);
    this.#byStep = Map.groupBy(this.events, ({ step }) => step);
    this.finished = this.steps[this.last].every(({ status }) => status !== "ACTIVE");
    this.exits = this.seats.map((seat) => this.#findExit(seat));
    /** Each step's place on the time axis, in months. */
    this.times = this.steps.map((_, step) => {
      const { months_elapsed, slots_left } = this.world(step);
      return months_elapsed + clamp(1 - slots_left / this.config.actionSlots, 0, 1);
    });
    /** The first step after each month end. */
    this.monthStarts = this.all("month_ended").map(({ step }) => step + 1);
  }

  #byKind;
  #byStep;

  /** Every event of one kind. */
  all(kind) {
    return this.#byKind.get(kind) ?? [];
  }

  /** What followed this step's answers, to one seat or, with no seat, to the village. */
  outcome(step, seat) {
    return (this.#byStep.get(step) ?? []).filter((event) => event.seat === seat);
  }

  knows(seat) {
    return this.you === undefined || seat === this.you;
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

  /** The name of the crop with this id. A fallow field or an empty store has none. */
  crop(id) {
    return this.crops[id - 1];
  }

  cropRules(crop) {
    return this.config.cropParams[crop];
  }

  spot(step, crop) {
    return this.world(step)[`market_price_crop_${this.crops.indexOf(crop) + 1}`];
  }

  wasAsked(step, seat) {
    return this.steps[step][seat].status === "ACTIVE";
  }

  answered(step, seat) {
    return step < this.last && this.wasAsked(step, seat) && !this.exit(step, seat)?.failed;
  }

  /** {action, name, refusal, reward}. `name` is undefined if the action names none, and `refusal` if it took effect. */
  answer(step, seat) {
    const { action = null, observation } = this.steps[step + 1][seat];
    const refusal = this.outcome(step, seat).find(({ kind }) => kind === "refused");
    return {
      action,
      name: actionName(action),
      refusal: refusal && String(refusal.message),
      reward: observation.reward,
    };
  }

  /** How the seat left the game, if it did so in this step or before: {step, label, failed, message}. */
  exit(step, seat) {
    return this.exits[seat]?.step <= step ? this.exits[seat] : undefined;
  }

  /** The last step whose observation shows a change to this farm. */
  lastStepOf(seat) {
    return this.exits[seat] ? this.exits[seat].step + 1 : this.last;
  }

  /** Exactly what the bot was given at this step. */
  seen(step, seat) {
    const { secret: _hidden, ...observation } = { ...this.world(step), ...this.farm(step, seat) };
    return observation;
  }

  /** Kaggle's logs gain an entry at every reset too, so they line up with the steps from the end. */
  log(step, seat) {
    return this.logs[this.logs.length - this.last + step]?.[seat] ?? {};
  }

  /** Best first. Equal scores share a rank, and a bot that failed has no score and ranks last. */
  standings(step) {
    const scores = this.seats.map((seat) => (this.exit(step, seat)?.failed ? null : this.steps[step][seat].reward));
    const above = (score) => scores.filter((other) => (other ?? -Infinity) > (score ?? -Infinity)).length;
    return scores.map((score, seat) => ({ seat, score, rank: 1 + above(score) })).sort((a, b) => a.rank - b.rank);
  }

  #findExit(seat) {
    const event = this.events.find((one) => one.seat === seat && Object.hasOwn(DEPARTURES, one.kind));
    if (!event) return undefined;
    const { step, kind, status } = event;
    const label = Object.hasOwn(FAILURES, status) ? FAILURES[status] : DEPARTURES[kind];
    if (kind !== "forfeited") return { step, label, failed: false, message: "" };
    const recorded = [this.info.failures].flat().find((failure) => failure?.seat === seat);
    return {
      step,
      label,
      failed: true,
      message: String(recorded?.message ?? this.log(step, seat).stderr ?? "").trim(),
    };
  }
}
