import { climateName } from "../charts/curves.js";
import { shortcutsPanel } from "../controls/keyboard.js";
import { linkTo } from "../controls/link.js";
import { el } from "../dom.js";
import { plural } from "../format.js";
import { CROP_IDS } from "../game.js";
import { icon, iconButton } from "../icons.js";
import { copyText } from "../notices.js";
import { cropIcon } from "../village/plants.js";

const brand = () => el("h1", el("span.logo", icon("sprout")), "CropRL");

export function mastheadView(story, player, { chooseFile, linkable }) {
  const { seed } = story.info;
  const facts = [
    plural(story.seats.length, "farm"),
    `${climateName(story)} climate`,
    typeof story.config.difficulty === "string" && story.config.difficulty.slice(0, 20),
    Number.isFinite(seed) && `seed ${seed}`,
    !story.finished && "unfinished",
  ];
  const keys = iconButton("keys", "Keyboard shortcuts", () => {});
  keys.setAttribute("popovertarget", "shortcuts");
  const node = el(
    "header.masthead",
    brand(),
    el(
      "ul.facts",
      facts.map((fact) => fact && el("li", fact)),
    ),
    el(
      "div.buttons",
      linkable && iconButton("link", "Copy a link to this step", () => copyText(linkTo(player), "Link copied")),
      iconButton("open", "Open a replay", chooseFile),
      keys,
      iconButton("theme", "Switch between light and dark", switchTheme),
    ),
    shortcutsPanel(),
  );
  return { node };
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const current = dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  dataset.theme = current === "dark" ? "light" : "dark";
}

/** The page before it has a replay. */
export function welcomeScreen(chooseFile) {
  return el(
    "main.welcome",
    el("div.harvest", CROP_IDS.map(cropIcon)),
    brand(),
    el("p", "Drop a replay here: a .json or .json.gz file. It stays on your machine."),
    el("button.chip", { type: "button", onclick: chooseFile }, icon("open"), "Open a replay"),
  );
}
