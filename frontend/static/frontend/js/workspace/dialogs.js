/**
 * The questions that the workspace asks, and its history.
 * @import {Assignment} from "./types.js"
 */

import { button, byId, element } from "../dom.js";
import { Kept } from "../kept.js";
import { markedText } from "../sentence.js";
import { answerText, remarksOn } from "./answers.js";

const HISTORY_ROWS = 100;

/**
 * Open a dialog, and act on its form in the very event that submits it: the next key may
 * already be on its way.
 * @param {string} id
 * @param {(fields: Record<string, string>) => void} accept
 * @param {Record<string, string>} values
 * @param {(fields: Record<string, string>) => void} [note] is told of all that is typed
 */
export function askFor(id, accept, values = {}, note) {
  const dialog = byId(id, HTMLDialogElement);
  const form = /** @type {HTMLFormElement} */ (dialog.querySelector("form"));
  form.reset();
  for (const [name, value] of Object.entries(values)) form[name].value = value;
  /** @param {HTMLElement | null} [submitter] */
  const read = (submitter) => /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form, submitter)));
  form.oninput = () => note?.(read());
  form.onsubmit = (event) => {
    event.preventDefault();
    const fields = read(event.submitter);
    close(dialog);
    accept(fields);
  };
  dialog.showModal();
  /** @type {HTMLElement | null} */ (form.querySelector(":checked"))?.focus();
}

/** What was typed in a question that was then left. @type {Kept<Record<string, string>>} */
const unsent = new Kept("unsent", sessionStorage);

/**
 * Like `askFor`. What is typed and not sent is offered again for these assignments, after a reload too.
 * @param {Assignment[]} assignments
 * @param {string} id
 * @param {(fields: Record<string, string>) => void} accept
 * @param {Record<string, string>} values
 */
export function askAbout(assignments, id, accept, values) {
  const name = `${id}.${assignments.map((one) => one.id).sort()}`;
  /** @param {Record<string, string>} fields */
  const send = (fields) => {
    unsent.set(name, undefined);
    accept(fields);
  };
  askFor(id, send, unsent.get(name) ?? values, (typed) => unsent.set(name, typed));
}

/** @param {HTMLDialogElement} dialog */
export function close(dialog) {
  // A field keeps the focus, and so the keys, until the browser next paints.
  /** @type {HTMLElement | null} */ (dialog.querySelector(":focus"))?.blur();
  dialog.close();
}

/**
 * Offer the glosses already proposed for this lemma, so that one missing sense gets one gloss.
 * @param {Assignment[]} assignments
 */
export function offerGlosses(assignments) {
  const glosses = new Set(assignments.flatMap(({ answer }) => answer?.proposed_gloss || []));
  byId("glosses").replaceChildren(...[...glosses].map((gloss) => new Option(gloss)));
}

/**
 * @param {Assignment[]} trail
 * @param {(assignment: Assignment) => void} pick
 */
export function showHistory(trail, pick) {
  const dialog = byId("history", HTMLDialogElement);
  const rows = trail
    .slice(-HISTORY_ROWS)
    .reverse()
    .map((assignment) => {
      const choose = () => {
        close(dialog);
        pick(assignment);
      };
      const sentence = element("span", "serif", ...markedText(assignment.occurrence));
      const remarks = element("i", "", remarksOn(assignment));
      return element("li", "", button("history-row", choose, sentence, answerText(assignment), remarks));
    });
  byId("history-rows").replaceChildren(...rows);
  byId("history-empty").hidden = rows.length > 0;
  dialog.showModal();
  rows[0]?.querySelector("button")?.focus();
}

for (const dialog of document.querySelectorAll("dialog")) {
  dialog.querySelector("[data-close]")?.addEventListener("click", () => close(dialog));
  dialog.addEventListener("cancel", () => close(dialog));
  dialog.addEventListener("keydown", (event) => {
    const row = document.activeElement?.closest(".history-rows > li");
    const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[
      event.key
    ];
    if (!next) return;
    event.preventDefault();
    next.querySelector("button")?.focus();
  });
}
