import { redrawn, svg } from "../dom.js";
import { clamp } from "../numbers.js";
import { describeActivity } from "./activity.js";
import { fieldView } from "./field.js";
import {
  farmerDrawing,
  groundDrawing,
  houseDrawing,
  sacksDrawing,
  siloDrawing,
  tankDrawing,
  treeDrawing,
} from "./yard.js";

const TONS_IN_A_SACK = 2;
const FALLOW_WATER = 0.5;

/** Water as a share of what the standing crop wants, or of what a fallow field holds. */
export function waterShare(story, farm) {
  const crop = story.crop(farm.active_crop_type);
  return clamp(farm.current_water_level / (crop ? story.cropRules(crop).optimalWaterLevel : FALLOW_WATER), 0, 1);
}

/** The drawing of one farm. */
export function plotView(story, seat) {
  const [silo, tank, farmer, sacks] = [svg("g"), svg("g"), svg("g"), svg("g")];
  const field = fieldView(story);
  const node = svg(
    "svg.plot",
    { viewBox: "4 8 252 186", "aria-hidden": true },
    groundDrawing(),
    treeDrawing(0.45, 3.2, 1.05 + (seat % 3) * 0.1),
    [houseDrawing(), silo, tank, sacks, farmer, field.node],
  );
  const showSilo = redrawn(silo, siloDrawing);
  const showTank = redrawn(tank, tankDrawing);
  const showSacks = redrawn(sacks, sacksDrawing);
  const showFarmer = redrawn(farmer, (symbol) => symbol !== "warning" && farmerDrawing(symbol !== "wait" && symbol));

  function show(step) {
    const farm = story.farm(step, seat);
    const stored = story.crop(farm.stored_crop_type);
    const queuedTons = (crop) => farm.queued_tons?.[crop] ?? 0;
    const queued = story.crops.find(queuedTons);
    field.show(farm);
    showSilo(stored, stored && clamp(farm.stored_amount / story.cropRules(stored).baseYieldTons, 0.15, 0.9));
    if (story.knows(seat)) showTank(Math.round(10 * waterShare(story, farm)) / 10);
    showSacks(queued, clamp(Math.ceil(queuedTons(queued) / TONS_IN_A_SACK), 0, 4));
    showFarmer(describeActivity(story, step, seat)[0]);
  }
  return { node, show };
}
