/**
 * The annotator's own items for one lemma, aligned on the target, to label several at once.
 * @import {Assignment} from "./types.js"
 */

import "../help.js";
import { ApiError } from "../api.js";
import { byId, element, pageData, say } from "../dom.js";
import { answersOnOffer } from "../judging.js";
import { onEnter } from "../keys.js";
import { outbox } from "../outbox.js";
import { noticeChanges } from "../sense-changes.js";
import { excerpt, markedText } from "../sentence.js";
import { amendDraft, answerText, draftOf } from "./answers.js";
import { ask, fetchHeld, fetchHistory } from "./campaign.js";
import { askAbout, askFor, offerGlosses } from "./dialogs.js";
import { groupHeading, groups, line, sorted } from "./lines.js";
import { answerAll, lastAct, undoLastAct } from "./undo.js";
import { followWrites, withWritesMeanwhile } from "./writes.js";

const REDRAW_MS = 100;

/** @type {number} */
const lemmaId = pageData("lemma-id");
const lines = byId("lines");
const list = answersOnOffer(choose);
const isOpen = !byId("choosing").hidden;

/** @type {Map<number, Assignment>} */
const assignments = new Map();
/** The version of the senses on offer. */
let version = Infinity;
/** Where a range starts. @type {HTMLInputElement | undefined} */
let anchor;
let drawn = "";
let timer = 0;

async function fetchAssignments() {
  // Those held come first: one that is labelled in between is then in the history.
  const held = await fetchHeld(0);
  return [...held.filter(({ lemma }) => lemma.id === lemmaId), ...(await fetchHistory({ lemma: lemmaId }))];
}

async function load() {
  const found = await withWritesMeanwhile(fetchAssignments);
  byId("problem").hidden = true;
  assignments.clear();
  for (const assignment of found) if (!assignment.filled) assignments.set(assignment.id, assignment);
  const senses = found[0]?.senses ?? [];
  version = senses[0]?.version ?? Infinity;
  list.show(senses);
  render();
  if (isOpen && senses.length) noticeChanges(lemmaId, senses);
}

function render() {
  drawn = appearance();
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
  const focused = boxes().find((box) => box === document.activeElement);
  lines.replaceChildren(...sections);
  if (focused) boxOf(assignmentOf(focused))?.focus({ preventScroll: true });
  for (const box of boxes()) box.checked = selected.has(box.dataset.id ?? "");
  byId("no-lines").hidden = listed.length > 0;
  showSelection();
  showLastAct();
}

/** Draw again if a receipt or a refusal has changed what a line says, and once for many of them. */
function renderSoon() {
  clearTimeout(timer);
  timer = setTimeout(() => appearance() === drawn || render(), REDRAW_MS);
}

function appearance() {
  return JSON.stringify([...assignments.values()].map((one) => [one.answer?.sequence, !one.uncounted]));
}

function showLastAct() {
  const changed = (isOpen && lastAct(assignments)?.changed) || [];
  const [first] = changed;
  const what = changed.length > 1 ? say("lines", { count: changed.length }) : first && excerpt(first.occurrence);
  const parts = first ? [element("p", "serif", what), element("p", "", answerText(first))] : [];
  byId("previous").replaceChildren(...parts);
  byId("undo", HTMLButtonElement).disabled = !first;
}

/** @param {Element} within */
function boxes(within = lines) {
  return [...within.querySelectorAll("input")].filter((box) => box.dataset.id);
}

/** @param {HTMLInputElement} box */
function assignmentOf(box) {
  return /** @type {Assignment} */ (assignments.get(Number(box.dataset.id)));
}

/** @param {Assignment | undefined} assignment */
function boxOf(assignment) {
  return boxes().find((box) => box.dataset.id === String(assignment?.id));
}

function selection() {
  return boxes()
    .filter((box) => box.checked)
    .flatMap((box) => assignmentOf(box) ?? []);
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

/**
 * Ask for a text for all these lines. Left as it was offered, each keeps its own.
 * @param {string} dialog
 * @param {"comment" | "proposed_gloss"} name
 * @param {Assignment[]} chosen
 * @param {(changes: Record<string, string>) => void} accept
 */
function askForText(dialog, name, chosen, accept) {
  const texts = new Set(chosen.map((assignment) => draftOf(assignment)[name]));
  const [offered] = texts.size === 1 ? texts : [""];
  for (const hint of byId(dialog).querySelectorAll(".texts-differ")) hint.toggleAttribute("hidden", texts.size === 1);
  askAbout(chosen, dialog, (fields) => accept(fields[name] === offered ? {} : fields), { [name]: offered });
}

/** @param {string} label */
function choose(label) {
  const chosen = selection();
  /** @param {object} gloss */
  const accept = (gloss) => {
    const all = boxes();
    const following = all[all.findLastIndex(({ checked }) => checked) + 1];
    answerAll(chosen, { ...gloss, label });
    unselect();
    render();
    if (following) boxOf(assignmentOf(following))?.focus({ preventScroll: true });
  };
  if (label !== "MISSING_SENSE") return accept({});
  offerGlosses([...assignments.values()]);
  askForText("missing", "proposed_gloss", chosen, accept);
}

/**
 * Change the selected lines' doubt or comment. One with no label keeps it for its label.
 * @param {{unsure?: boolean, comment?: string}} changes
 */
function amend(changes) {
  if (!Object.keys(changes).length) return;
  const chosen = selection();
  for (const assignment of chosen) if (!assignment.answer) amendDraft(assignment, changes);
  answerAll(chosen.filter(({ answer }) => answer), changes);
  render();
}

function undo() {
  const [first] = undoLastAct(assignments);
  render();
  boxOf(first)?.focus();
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
  byId("problem").textContent = error.message;
  byId("problem").hidden = false;
}

// A label still on its way would be refused once the lemma is finished.
function guardFinishing() {
  byId("finish", HTMLButtonElement).disabled = outbox.writes("pending").length > 0;
}

lines.addEventListener("click", select);
lines.addEventListener("focusin", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || !target.dataset.id) return;
  const { occurrence, senses } = assignmentOf(target);
  const whole = byId("whole-sentence");
  whole.replaceChildren(...markedText(occurrence));
  whole.scrollTop = (whole.querySelector("mark")?.offsetTop ?? 0) - whole.clientHeight / 3;
  if (occurrence.tag) list.show(senses, occurrence.tag);
});
document.addEventListener("keydown", move);
onEnter(byId("comment", HTMLTextAreaElement), ({ form }) => form?.requestSubmit());
byId("view").addEventListener("change", render);
byId("unselect").addEventListener("click", unselect);
byId("undo").addEventListener("click", undo);
byId("unsure").addEventListener("click", () => amend({ unsure: !selection().every((one) => draftOf(one).unsure) }));
byId("edit-comment").addEventListener("click", () => askForText("commenting", "comment", selection(), amend));
byId("finish").addEventListener("click", () => {
  const count = [...assignments.values()].filter(({ answer, skipped, flag }) => !answer && skipped && !flag).length;
  byId("forfeited").textContent = say("forfeited", { count });
  byId("forfeited").hidden = !count;
  askFor("finishing", () => ask("PUT", `lemmas/${lemmaId}/finished/`).then(() => location.reload(), report));
});
followWrites(
  () => [...assignments.values()],
  (present = 0) => {
    if (present <= version) return renderSoon();
    version = present;
    load().catch(report);
  },
);
document.addEventListener("visibilitychange", () => document.hidden || load().catch(report));
outbox.addEventListener("change", guardFinishing);
guardFinishing();
load().catch(report);
