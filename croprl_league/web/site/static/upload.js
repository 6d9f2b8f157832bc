/** Takes a dropped file, and refuses one that is too large before it is sent. */
export function wireUpload(form) {
  if (!form) return;
  const zone = form.querySelector(".drop");
  const field = zone.querySelector("input");

  function checkSize() {
    const limit = field.dataset.limitMb;
    const tooLarge = field.files[0]?.size > limit * 2 ** 20;
    field.setCustomValidity(tooLarge ? `This file is over ${limit} MB, the league's limit.` : "");
    if (tooLarge) field.reportValidity();
  }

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
