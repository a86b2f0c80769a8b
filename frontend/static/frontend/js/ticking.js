// A box marked `data-ticks="name"` ticks or clears the boxes of that name in its form or, where it
// has one, in its `data-ticked-together`.

for (const box of document.querySelectorAll("input[data-ticks]")) {
  const all = /** @type {HTMLInputElement} */ (box);
  all.addEventListener("change", () => {
    const scope = all.closest("[data-ticked-together], form");
    for (const each of scope?.querySelectorAll("input") ?? []) {
      if (each.name !== all.dataset.ticks) continue;
      each.checked = all.checked;
      // Nothing is ticked out of sight.
      if (all.checked) each.closest("details")?.setAttribute("open", "");
    }
  });
}
