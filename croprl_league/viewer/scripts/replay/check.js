import { CROP_IDS, GAME } from "../game.js";

const FORMAT_VERSION = 1;
const MAX_NESTING = 32;
const MAX_MONTHS = 100_000;
const FARM_NUMBERS = `net_worth cash_balance current_debt soil_nitrogen current_water_level crop_age_months
  expected_yield_potential stored_amount stored_age_months total_penalties reward`.split(/\s+/);
const WORLD_NUMBERS = ["slots_left", "expected_rainfall", ...CROP_IDS.map((crop) => `market_price_crop_${crop}`)];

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
  if (!isWholeConfiguration(replay.configuration)) {
    throw new ReplayError("This replay is damaged: its configuration is incomplete.");
  }
  const damaged = replay.steps.findIndex((state) => !isWholeStep(state, farms));
  if (damaged >= 0) throw new ReplayError(`This replay is damaged: step ${damaged} is incomplete.`);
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
const everyCrop = (test) => CROP_IDS.every((crop) => test(GAME.cropNames[crop]));

function isWholeConfiguration(config) {
  return (
    hasNumbers(config, ["actionSlots", "maxMonths", "maxStorageAge", "clearingFloor"]) &&
    isBelow(config.actionSlots - 1, 100) &&
    everyCrop((name) =>
      hasNumbers(config.cropParams?.[name], ["growthMonths", "baseYieldTons", "optimalWaterLevel"]),
    ) &&
    everyCrop((name) => hasNumbers(config.marketParams?.[name], ["base", "I0", "T", "below_target", "above_target"]))
  );
}

function isWholeStep(state, farms) {
  if (!Array.isArray(state) || state.length !== farms || !state.every(isWholeSeat)) return false;
  const world = state[0].observation;
  return (
    hasNumbers(world, WORLD_NUMBERS) &&
    isBelow(world.months_elapsed, MAX_MONTHS) &&
    Array.isArray(world.forum) &&
    world.farms?.length === farms &&
    Boolean(world.market?.hype) &&
    everyCrop((name) => hasNumbers(world.market.last_clearing?.[name], ["price", "tons"])) &&
    everyCrop((name) => Number.isFinite(world.market.backlog?.[name]))
  );
}

function isWholeSeat(seat) {
  const farm = seat?.observation;
  return (
    hasNumbers(farm, FARM_NUMBERS) &&
    isBelow(farm.active_crop_type, GAME.cropNames.length) &&
    isBelow(farm.stored_crop_type, GAME.cropNames.length) &&
    Object.values(farm.queued_tons ?? [null]).every(Number.isFinite) &&
    (seat.reward === null || Number.isFinite(seat.reward))
  );
}
