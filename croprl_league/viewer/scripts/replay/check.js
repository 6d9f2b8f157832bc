import { GAME } from "../game.js";
import { EVENT_KINDS, isKnownEvent, recordedCrops } from "./events.js";
import { CROPS_OF_0_1_0 } from "./upgrade.js";

const FORMAT_VERSION = 1;
const MAX_NESTING = 32;
const MAX_MONTHS = 100_000;
const FARM_NUMBERS = `net_worth cash_balance current_debt soil_nitrogen current_water_level crop_age_months
  expected_yield_potential stored_amount stored_age_months total_penalties reward`.split(/\s+/);
const EVENT_NUMBERS = ["tons", "price", "spot", "backlog", "change", "cash", "rain"];
const MAX_CROPS = 32;

/** Something is wrong with what the user gave. The message is written for them. */
export class ReplayError extends Error {}

export function checkReplay(replay) {
  if (typeof replay?.name !== "string" || !Array.isArray(replay.steps)) {
    throw new ReplayError("This is JSON, but not a replay: it has no game name and list of steps.");
  }
  if (replay.name !== "croprl") {
    const advice = replay.name === "kaggriculture" ? " Run “croprl view FILE” to watch it in its own visualizer." : "";
    throw new ReplayError(`This replay is from another game, “${replay.name.slice(0, 60)}”, not CropRL.${advice}`);
  }
  const version = replay.info?.format_version;
  if (version > FORMAT_VERSION) {
    throw new ReplayError(
      `This replay has format version ${Number(version)}, and this viewer reads up to ${FORMAT_VERSION}. ` +
        "Upgrade croprl-league to watch it.",
    );
  }
  if (!replay.steps.length) throw new ReplayError("This replay has no steps.");
  const farms = replay.steps[0]?.length;
  if (!(farms >= 1 && farms <= GAME.maxFarms)) {
    throw new ReplayError(`This replay is damaged: a game has 1 to ${GAME.maxFarms} farms.`);
  }
  const crops = recordedCrops(replay.steps) ?? CROPS_OF_0_1_0;
  if (!isWholeConfiguration(replay.configuration, crops)) {
    throw new ReplayError("This replay is damaged: its configuration is incomplete.");
  }
  const damaged = replay.steps.findIndex((state) => !isWholeStep(state, farms, crops));
  if (damaged >= 0) throw new ReplayError(`This replay is damaged: step ${damaged} is incomplete.`);
  const isMistake = (one) =>
    isBelow(one?.step, replay.steps.length) && isBelow(one.seat, farms) && Number.isFinite(one.cost);
  if (!isListOf(replay.info?.mistakes, isMistake))
    throw new ReplayError("This replay is damaged: its review is incomplete.");
  if (nestsDeeperThan([replay.steps, replay.configuration], MAX_NESTING)) {
    throw new ReplayError(`This replay is damaged: it nests more than ${MAX_NESTING} levels deep.`);
  }
}

function nestsDeeperThan(value, levels) {
  if (value === null || typeof value !== "object") return false;
  return levels === 0 || Object.values(value).some((part) => nestsDeeperThan(part, levels - 1));
}

const hasNumbers = (object, keys) => keys.every((key) => Number.isFinite(object?.[key]));
const isBelow = (value, limit) => Number.isInteger(value) && value >= 0 && value < limit;
const isListOf = (list, test) => list === undefined || (Array.isArray(list) && list.every(test));

function isWholeConfiguration(config, crops) {
  return (
    isListOf(crops, (name) => typeof name === "string") &&
    crops.length <= MAX_CROPS &&
    hasNumbers(config, ["actionSlots", "maxMonths", "maxStorageAge", "clearingFloor"]) &&
    isBelow(config.actionSlots - 1, 100) &&
    crops.every((name) =>
      hasNumbers(config.cropParams?.[name], ["growthMonths", "baseYieldTons", "optimalWaterLevel"]),
    ) &&
    crops.every((name) => hasNumbers(config.marketParams?.[name], ["base", "I0", "T", "below_target", "above_target"]))
  );
}

function isWholeStep(state, farms, crops) {
  if (!Array.isArray(state) || state.length !== farms || !state.every((seat) => isWholeSeat(seat, crops))) return false;
  const world = state[0].observation;
  return (
    hasNumbers(world, [
      "slots_left",
      "expected_rainfall",
      ...crops.map((_, index) => `market_price_crop_${index + 1}`),
    ]) &&
    isListOf(state[0].info?.village_events, (event) => isWholeEvent(event, crops)) &&
    isBelow(world.months_elapsed, MAX_MONTHS) &&
    Array.isArray(world.forum) &&
    world.farms?.length === farms &&
    Boolean(world.market?.hype) &&
    crops.every((name) => hasNumbers(world.market.last_clearing?.[name], ["price", "tons"])) &&
    crops.every((name) => Number.isFinite(world.market.backlog?.[name]))
  );
}

function isWholeEvent(event, crops) {
  if (typeof event?.kind !== "string") return false;
  return (
    !isKnownEvent(event) ||
    (EVENT_KINDS[event.kind].needs.every((key) => key in event) &&
      EVENT_NUMBERS.every((key) => !(key in event) || Number.isFinite(event[key])) &&
      (!("crop" in event) || crops.includes(event.crop)))
  );
}

function isWholeSeat(seat, crops) {
  const farm = seat?.observation;
  return (
    hasNumbers(farm, FARM_NUMBERS) &&
    isListOf(seat.info?.events, (event) => isWholeEvent(event, crops)) &&
    isBelow(farm.active_crop_type, crops.length + 1) &&
    isBelow(farm.stored_crop_type, crops.length + 1) &&
    Object.values(farm.queued_tons ?? [null]).every(Number.isFinite) &&
    (seat.reward === null || Number.isFinite(seat.reward))
  );
}
