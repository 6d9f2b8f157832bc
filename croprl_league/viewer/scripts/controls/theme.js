const THEME_KEY = "croprl-theme";
const { dataset: rootData } = document.documentElement;

/** A sandboxed page, such as a league's, has no storage. The window's name still lasts through a reload. */
export function restoreTheme() {
  let theme = ["light", "dark"].find((name) => window.name === `${THEME_KEY} ${name}`);
  try {
    theme = localStorage.getItem(THEME_KEY) ?? theme;
  } catch {}
  if (theme) rootData.theme = theme;
}

export function switchTheme() {
  const current = rootData.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  rootData.theme = current === "dark" ? "light" : "dark";
  try {
    localStorage.setItem(THEME_KEY, rootData.theme);
  } catch {
    window.name = `${THEME_KEY} ${rootData.theme}`;
  }
}
