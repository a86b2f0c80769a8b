// Makes `<button data-copy="id" data-page="URL">` copy that field, which holds a new secret.
import { byId } from "./dom.js";

for (const button of document.querySelectorAll("button")) {
  const { copy, copied, page } = button.dataset;
  if (!copy) continue;
  // Or a reload would post again, and make a second token or void the link just copied.
  history.replaceState(null, "", page);
  button.addEventListener("click", async () => {
    const field = byId(copy, HTMLInputElement);
    field.select();
    // Without HTTPS there is no clipboard, and the text stays selected for Ctrl-C.
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(field.value);
    button.textContent = String(copied);
  });
}
