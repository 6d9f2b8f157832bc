import { path, redrawn, svg } from "../dom.js";
import { clamp, range } from "../numbers.js";
import { plantDrawing } from "./plants.js";
import { iso, patch, placedAt, tenth } from "./shapes.js";

const FURROWS = [4.9, 6.15, 7.4, 8.65];
const PLANTS_IN_A_FURROW = 6;
const DRY_SOIL = 0.05;
const UNKNOWN_NITROGEN = 0.7; // how a rival's soil is drawn

/** How a field is doing: "fallow", "rotting", "ripe", "thirsty", "starved" or "growing". */
export function fieldCondition(story, farm) {
  if (!farm.active_crop_type) return "fallow";
  const rules = story.cropRules(story.crop(farm.active_crop_type));
  if (farm.crop_age_months > rules.growthMonths) return "rotting";
  if (farm.crop_age_months === rules.growthMonths) return "ripe";
  if (farm.current_water_level < rules.optimalWaterLevel / 2) return "thirsty";
  return farm.soil_nitrogen < rules.minimumNitrogen ? "starved" : "growing";
}

export function fieldView(story) {
  const plants = svg("g.plants");
  const soil = path("soil", patch(0.5, 4.1, 9.5, 9.5));
  const cracks = path("cracks", range(15).map(crack).join(""));
  const node = svg(
    "g.field",
    soil,
    path("furrows", FURROWS.map((v) => patch(0.85, v - 0.3, 9.15, v + 0.35)).join("")),
    cracks,
    plants,
  );
  const showPlants = redrawn(plants, plantRows);
  function show(farm) {
    const crop = story.crop(farm.active_crop_type);
    const condition = fieldCondition(story, farm);
    node.dataset.crop = crop ?? "";
    node.dataset.condition = condition;
    soil.style.setProperty("--richness", `${Math.round(20 * (farm.soil_nitrogen ?? UNKNOWN_NITROGEN)) * 5}%`);
    cracks.classList.toggle("gone", !(farm.current_water_level < DRY_SOIL));
    showPlants(crop, crop && clamp(farm.crop_age_months / story.cropRules(crop).growthMonths, 0, 1), condition);
  }
  return { node, show };
}

function crack(index) {
  const start = iso(1.3 + (index % 5) * 1.7 + (index % 2) * 0.4, 5.5 + Math.floor(index / 5) * 1.5);
  return `M${start}${index % 2 ? "l4 2-1 3 5 1m-4-4 5-1" : "l-4 1-2 3-4 0m6-3 2 4"}`;
}

function plantRows(crop, growth, condition) {
  if (!crop) return [];
  const sag = { thirsty: 0.8, rotting: 1 }[condition] ?? 0;
  const plant = plantDrawing(crop, sag, growth < 0.5 ? 0 : growth ** 1.3);
  return FURROWS.flatMap((v, row) =>
    range(PLANTS_IN_A_FURROW).map((column) => {
      const quirk = Math.sin(row * 12.9 + column * 78.2); // the same at every visit, so plants stay still
      const size = tenth(10 * (0.45 + 0.6 * growth) * (1 + 0.08 * quirk)) / 10;
      const lean = tenth(quirk * (condition === "rotting" ? 32 : 4));
      const pose = `rotate(${lean})scale(${(row + column) % 2 ? size : -size} ${size})`;
      return svg("g", placedAt(1.5 + column * 1.42, v, pose), plant.cloneNode(true));
    }),
  );
}
