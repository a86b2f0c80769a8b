/**
 * The annotator's own items for one lemma, aligned on the target, to label several at once.
 * @import {Answer, Assignment} from "./types.js"
 */

import "../help.js";
import "../outbox-status.js";
import { ApiError } from "../api.js";
import { byId, element, pageData, say } from "../dom.js";
import { outbox } from "../outbox.js";
import { answersOnOffer } from "../judging.js";
import { markedText } from "../sentence.js";
import { applyWrites, pendingWrites, sendLabel, withWritesMeanwhile } from "./answers.js";
import { ask, fetchHistory } from "./campaign.js";
import { askFor, offerGlosses } from "./dialogs.js";
import { groupHeading, groups, line, sorted } from "./lines.js";

/** @type {number} */
const lemmaId = pageData("lemma-id");
const lines = byId("lines");
const list = answersOnOffer(choose);
const isOpen = !byId("choosing").hidden;

/** @type {Map<number, Assignment>} */
const assignments = new Map();
/** For each change, the answers that it replaced. @type {[Assignment, Answer][][]} */
const changes = [];
/** Where a range starts. @type {HTMLInputElement | undefined} */
let anchor;

async function fetchAssignments() {
  // Those held come first: one that is labelled in between is then in the history.
  /** @type {Assignment[]} */
  const held = await ask("POST", "claims/", { count: 0 });
  const found = held.filter(({ lemma }) => lemma.id === lemmaId);
  for (let query = /** @type {string | null} */ (`?lemma=${lemmaId}`); query;) {
    const page = await fetchHistory(query);
    found.push(...page.assignments);
    query = page.next;
  }
  return found;
}

async function load() {
  const [found, writes] = await withWritesMeanwhile(fetchAssignments);
  applyWrites(found, writes);
  for (const assignment of found) {
    if (assignment.answer || !assignment.aside) assignments.set(assignment.id, assignment);
  }
  list.show(found[0]?.senses ?? []);
  render();
}

function render() {
  const onlyDoubts = byId("doubts", HTMLInputElement).checked;
  const listed = [...assignments.values()].filter(
    ({ answer }) => !onlyDoubts || answer?.unsure || answer?.comment,
  );
  const ordered = sorted(listed, byId("order", HTMLSelectElement).value);
  const grouped = byId("grouped", HTMLInputElement).checked;
  const sections = (grouped ? groups(ordered) : [ordered]).map((group) => {
    const section = element("section", "", ...(grouped ? [groupHeading(group, isOpen)] : []));
    for (const assignment of group) section.append(line(assignment, isOpen));
    return section;
  });
  const selected = new Set(selection().map(({ id }) => String(id)));
  lines.replaceChildren(...sections);
  for (const box of boxes()) box.checked = selected.has(box.dataset.id ?? "");
  byId("no-lines").hidden = listed.length > 0;
  byId("undo", HTMLButtonElement).disabled = !changes.length;
  showSelection();
}

/** @param {Element} within */
function boxes(within = lines) {
  return [...within.querySelectorAll("input")].filter((box) => box.dataset.id);
}

/** @param {HTMLInputElement} box */
function assignmentOf(box) {
  return /** @type {Assignment} */ (assignments.get(Number(box.dataset.id)));
}

function selection() {
  return boxes()
    .filter((box) => box.checked)
    .map(assignmentOf);
}

function showSelection() {
  const count = selection().length;
  byId("selection").textContent = say(count ? "selected" : "none-selected", { count });
  byId("senses-on-offer", HTMLFieldSetElement).disabled = !count;
  for (const heading of lines.querySelectorAll(".kwic-heading")) {
    const box = /** @type {HTMLInputElement} */ (heading.querySelector("input"));
    box.checked = boxes(heading.parentElement ?? lines).every(({ checked }) => checked);
  }
}

function unselect() {
  for (const box of boxes()) box.checked = false;
  showSelection();
}

/** @param {string} label */
function choose(label) {
  const chosen = selection();
  /** @param {object} gloss */
  const accept = (gloss) => {
    const all = boxes();
    const following = all[all.findLastIndex(({ checked }) => checked) + 1]?.dataset.id;
    const replaced = chosen.flatMap((one) => (one.answer ? [[one, one.answer]] : []));
    if (replaced.length) changes.push(/** @type {[Assignment, Answer][]} */ (replaced));
    for (const assignment of chosen) sendLabel(assignment, label, gloss);
    unselect();
    render();
    boxes()
      .find((box) => box.dataset.id === following)
      ?.focus({ preventScroll: true });
  };
  if (label !== "MISSING_SENSE") return accept({});
  offerGlosses([...assignments.values()]);
  askFor("missing", accept);
}

function undo() {
  for (const [assignment, { label, proposed_gloss }] of changes.pop() ?? []) {
    sendLabel(assignment, label, { proposed_gloss });
  }
  render();
}

/** @param {MouseEvent} event */
function select({ target: box, shiftKey }) {
  if (!(box instanceof HTMLInputElement)) return;
  const all = boxes();
  const ends = [all.indexOf(box), anchor && shiftKey ? all.indexOf(anchor) : -1].sort(
    (a, b) => a - b,
  );
  const range = ends[0] < 0 ? [] : all.slice(ends[0], ends[1] + 1);
  for (const other of box.dataset.id ? range : boxes(box.closest("section") ?? lines)) {
    other.checked = box.checked;
  }
  anchor = box;
  showSelection();
}

/** @param {KeyboardEvent} event */
function move(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const from = event.target;
  if (!step || !(from === document.body || (from instanceof Node && lines.contains(from)))) return;
  const all = boxes();
  const place = all.indexOf(/** @type {HTMLInputElement} */ (from));
  const to = all[place < 0 ? 0 : place + step];
  if (!to || to.disabled) return;
  event.preventDefault();
  to.focus();
  if (!event.shiftKey || place < 0) return;
  all[place].checked = to.checked = true;
  showSelection();
}

/** @param {unknown} error */
function report(error) {
  if (!(error instanceof ApiError)) throw error;
  byId("problem").textContent = error.temporary ? say("unreachable") : error.message;
  byId("problem").hidden = false;
}

// A label still on its way would be refused once the lemma is finished.
function guardFinishing() {
  byId("finish", HTMLButtonElement).disabled = pendingWrites().length > 0;
}

lines.addEventListener("click", select);
lines.addEventListener("focusin", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || !target.dataset.id) return;
  const { occurrence, senses } = assignmentOf(target);
  byId("whole-sentence").replaceChildren(...markedText(occurrence));
  if (occurrence.tag) list.show(senses, occurrence.tag);
});
document.addEventListener("keydown", move);
byId("view").addEventListener("change", render);
byId("unselect").addEventListener("click", unselect);
byId("undo").addEventListener("click", undo);
byId("finish").addEventListener("click", () =>
  askFor("finishing", () =>
    ask("PUT", `lemmas/${lemmaId}/finished/`).then(() => location.reload(), report),
  ),
);
outbox.addEventListener("change", guardFinishing);
guardFinishing();
load().catch(report);
