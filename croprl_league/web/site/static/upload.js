/** Takes dropped files, and refuses them before they are sent if they are too large. */
export function wireUpload(form) {
  if (!form) return;
  const zone = form.querySelector(".drop");
  const field = zone.querySelector("input");

  function checkSize() {
    const limit = field.dataset.limitMb;
    const tooLarge = [...field.files].reduce((total, file) => total + file.size, 0) > limit * 2 ** 20;
    field.setCustomValidity(tooLarge ? `This is over ${limit} MB, the league's limit.` : "");
    if (tooLarge) field.reportValidity();
  }

  const button = form.querySelector("button");
  const label = button.textContent;
  form.addEventListener("submit", () => Object.assign(button, { disabled: true, textContent: "Sending…" }));
  addEventListener("pageshow", () => Object.assign(button, { disabled: false, textContent: label }));
  field.addEventListener("change", checkSize);
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  zone.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    field.files = event.dataTransfer.files;
    checkSize();
  });
}
