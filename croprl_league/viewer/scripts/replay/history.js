// The whole game's events, gathered as the charts draw them.

const GLUT_DISCOUNT = -0.2;

/** Every clearing of one crop at which something was sold. */
export function clearingsOf(story, crop) {
  const isOfCrop = (event) => event.crop === crop;
  const sales = Map.groupBy(story.all("sold").filter(isOfCrop), ({ step }) => step);
  return story
    .all("cleared")
    .filter(isOfCrop)
    .map((clearing) => {
      const { step, tons, backlog, price, spot } = clearing;
      const premium = price / spot - 1;
      const sellers = (sales.get(step) ?? []).map(({ seat }) => seat);
      const glut = premium <= GLUT_DISCOUNT;
      return { ...clearing, month: story.month(step), supply: tons + backlog, premium, sellers, glut };
    });
}

/** The first step of each month, with that month's market. */
export function monthsOf(story, crop) {
  return [0, ...story.monthStarts.filter((step) => story.month(step) > story.month(step - 1))].map((step) => {
    const { level = 0, phase } = story.world(step).market.hype[crop] ?? {};
    const shock = story.outcome(step - 1).find((event) => event.kind === "shock" && event.crop === crop)?.change;
    return { step, month: story.month(step), spot: story.spot(step, crop), hype: Number(level), phase, shock };
  });
}

/** Each stay of a crop in one field: the steps in which it was planted, began to rot if it did, and was harvested. */
export function plantingsOf(story, seat) {
  const plantings = [];
  for (const { kind, step, crop } of story.events.filter((event) => event.seat === seat)) {
    const standing = plantings.at(-1) ?? {};
    if (kind === "planted") plantings.push({ crop, from: step });
    else if (kind === "rotting") standing.rotFrom = step;
    else if (kind === "harvested") standing.to = step;
  }
  return plantings;
}

export function postsOf(story) {
  return story.all("posted").map(({ step, seat, text }) => ({ step, seat, text: String(text ?? "") }));
}
