// A box marked `data-ticks="name"` ticks or clears the boxes of that name in its form.

for (const box of document.querySelectorAll("input[data-ticks]")) {
  const all = /** @type {HTMLInputElement} */ (box);
  all.addEventListener("change", () => {
    for (const each of all.form?.querySelectorAll("input") ?? []) {
      if (each.name === all.dataset.ticks) each.checked = all.checked;
    }
  });
}
