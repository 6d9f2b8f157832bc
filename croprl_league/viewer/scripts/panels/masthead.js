import { climateName } from "../charts/curves.js";
import { shortcutsPanel } from "../controls/keyboard.js";
import { linkTo } from "../controls/link.js";
import { switchTheme } from "../controls/theme.js";
import { el } from "../dom.js";
import { plural } from "../format.js";
import { icon, iconButton, popoverButton } from "../icons.js";
import { copyText } from "../notices.js";
import { maySave, saveOriginal } from "../replay/saving.js";
import { cropIcon, DRAWN_CROPS } from "../village/plants.js";

const brand = () => el("h1", el("span.logo", icon("sprout")), "CropRL");

export function mastheadView(story, tools) {
  const { seed } = story.info;
  const facts = [
    plural(story.seats.length, "farm"),
    `${climateName(story)} climate`,
    typeof story.config.difficulty === "string" && story.config.difficulty.slice(0, 20),
    Number.isFinite(seed) && `seed ${seed}`,
    !story.finished && story.you === undefined && "unfinished",
  ];
  const node = el(
    "header.masthead",
    brand(),
    el(
      "ul.facts",
      facts.map((fact) => fact && el("li", fact)),
    ),
    el("div.buttons", tools, iconButton("theme", "Switch between light and dark", switchTheme)),
  );
  return { node };
}

export function replayTools(player, { chooseFile, linkable, original }) {
  return [
    linkable && iconButton("link", "Copy a link to this step", () => copyText(linkTo(player), "Link copied")),
    iconButton("open", "Open a replay", chooseFile),
    maySave() && iconButton("save", "Save the replay", () => saveOriginal(original)),
    popoverButton("keys", "Keyboard shortcuts", "shortcuts"),
    shortcutsPanel(),
  ];
}

/** The page before it has a replay. */
export function welcomeScreen(chooseFile) {
  return el(
    "main.welcome",
    el("div.harvest", DRAWN_CROPS.map(cropIcon)),
    brand(),
    el("p", "Drop a replay here: a .json or .json.gz file. It stays on your machine."),
    el("button.chip", { type: "button", onclick: chooseFile }, icon("open"), "Open a replay"),
  );
}
