// Carries what was typed in a page's forms over a change of language, and back from a failed job.

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

const STORE = `polyseme-typed:${document.body.dataset.account}`;
const NEVER_KEPT = "[type=password], [type=file], [readonly], [type=hidden]:not([name=replaces])";

/** The page's forms, each with its fields under names that hold in any language. */
function forms() {
  /** @type {Map<string, number>} */
  const seen = new Map();
  return [...document.querySelectorAll("form")]
    .filter((form) => form.closest("main") && !form.closest("dialog"))
    .map((form) => {
      /** @type {Map<string, Field>} */
      const fields = new Map();
      for (const node of form.elements) {
        const field = /** @type {Field} */ (node);
        if (!field.matches("input, select, textarea") || field.matches(NEVER_KEPT)) continue;
        const name = [form.getAttribute("action"), field.name, isBox(field) && field.value].join();
        seen.set(name, (seen.get(name) ?? 0) + 1);
        fields.set(`${name},${seen.get(name)}`, field);
      }
      return { form, fields };
    });
}

/**
 * @param {Field} field
 * @returns {field is HTMLInputElement & { type: "checkbox" | "radio" }}
 */
function isBox(field) {
  return field.type === "checkbox" || field.type === "radio";
}

/** @param {Field} field */
function read(field) {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map((o) => o.value);
  return isBox(field) ? field.checked : field.value;
}

/**
 * @param {Field} field
 * @param {any} value
 */
function write(field, value) {
  if (JSON.stringify(read(field)) === JSON.stringify(value)) return;
  if (field instanceof HTMLSelectElement) {
    for (const option of field.options) option.selected = value.includes(option.value);
  } else if (isBox(field)) field.checked = value;
  else field.value = value;
  field.closest("details")?.setAttribute("open", "");
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {ReturnType<typeof forms>} some */
function values(some) {
  return some.flatMap(({ fields }) => [...fields].map(([name, field]) => [name, read(field)]));
}

const drawn = new Map(forms().map((each) => [each.form, JSON.stringify(values([each]))]));

document.addEventListener("submit", ({ target }) => {
  const translating = target === document.getElementById("language");
  const kept = forms().filter((each) =>
    translating ? JSON.stringify(values([each])) !== drawn.get(each.form) : each.form === target,
  );
  const typed = { page: location.pathname, translating, values: values(kept) };
  sessionStorage.setItem(STORE, JSON.stringify(typed));
});

const typed = JSON.parse(sessionStorage.getItem(STORE) ?? "null");
if (typed?.page === location.pathname && (typed.translating || location.hash === "#as-typed")) {
  const kept = new Map(typed.values);
  for (const [name, field] of forms().flatMap(({ fields }) => [...fields])) {
    if (kept.has(name)) write(field, kept.get(name));
  }
  sessionStorage.removeItem(STORE);
  if (!typed.translating) history.replaceState(null, "", location.pathname + location.search);
}

// Someone who comes Back and sends the same values means it: the server must not take it for a
// double click.
addEventListener("pageshow", ({ persisted }) => {
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  if (!persisted && visit?.type !== "back_forward") return;
  for (const form of document.querySelectorAll("form[method=post]")) {
    const mark = { type: "hidden", name: "visit", value: String(Date.now()) };
    form.append(Object.assign(document.createElement("input"), mark));
  }
});
