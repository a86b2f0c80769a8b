/**
 * Drafting an answer, sending it, and putting it in words.
 * @import {Write} from "../outbox.js"
 * @import {Assignment, Draft} from "./types.js"
 */

import { account } from "../api.js";
import { element, say } from "../dom.js";
import { outbox } from "../outbox.js";
import { fixedAnswers, senseText } from "../senses.js";
import { excerpt } from "../sentence.js";
import { campaign } from "./campaign.js";

/**
 * A skipped item may come back under another assignment, so drafts go by occurrence.
 * @param {Assignment} assignment
 */
function draftKey({ occurrence }) {
  return `polyseme.draft.${account}.${campaign.name}.${occurrence.id}`;
}

/**
 * @param {Assignment} assignment
 * @returns {Draft}
 */
export function draftOf(assignment) {
  const { unsure = false, comment = "", proposed_gloss = "", shown = [] } = assignment.answer ?? {};
  const changes = JSON.parse(localStorage.getItem(draftKey(assignment)) ?? "{}");
  return { unsure, comment, proposed_gloss, shown, ...changes };
}

/**
 * Keep what will go with the next label, across a reload too.
 * @param {Assignment} assignment
 * @param {Partial<Draft>} changes
 */
export function amendDraft(assignment, changes) {
  try {
    localStorage.setItem(
      draftKey(assignment),
      JSON.stringify({ ...draftOf(assignment), ...changes }),
    );
  } catch {
    // The storage is full. What is on screen still goes with the label.
  }
}

/**
 * @param {Assignment} assignment
 * @param {string} label
 * @param {Partial<Draft> & {milliseconds?: number}} details
 */
export function sendLabel(assignment, label, details = {}) {
  const body = {
    ...draftOf(assignment),
    ...details,
    label,
    senses_version: assignment.senses[0]?.version,
  };
  if (label !== "MISSING_SENSE") body.proposed_gloss = "";
  // A revision may follow a suggestion from an earlier visit: the server knows what it sent.
  const unknown = campaign.suggestions === "after" && assignment.answer && !body.shown.length;
  const sequence = post(assignment, "label", unknown ? { ...body, shown: undefined } : body);
  localStorage.removeItem(draftKey(assignment));
  assignment.answer = { ...body, sequence };
  delete assignment.aside;
}

/**
 * @param {Assignment} assignment
 * @param {"label" | "skip" | "flag"} action
 * @param {object} body
 */
export function post({ id, occurrence, answer }, action, body) {
  return outbox.post(
    `assignments/${id}/${action}/`,
    body,
    excerpt(occurrence),
    answer?.sequence ?? 0,
  );
}

/**
 * The assignment that a write is about, and what it does to it.
 * @param {Write} write
 */
export function subjectOf(write) {
  const [, id, action] = write.path.match(/^assignments\/(\d+)\/(\w+)/) ?? [];
  return { id: Number(id), action };
}

export function pendingWrites() {
  return outbox.writes().filter((write) => write.refusal === undefined);
}

/**
 * Bring assignments up to date with writes that the server may not have had when it sent them.
 * @param {Assignment[]} assignments
 * @param {Iterable<Write>} writes
 */
export function applyWrites(assignments, writes) {
  const byId = new Map(assignments.map((assignment) => [assignment.id, assignment]));
  for (const write of writes) {
    const { id, action } = subjectOf(write);
    const assignment = byId.get(id);
    if (!assignment || write.sequence <= (assignment.answer?.sequence ?? 0)) continue;
    if (action === "label") assignment.answer = /** @type {any} */ (write.body);
    else assignment.aside = action === "flag" ? "flagged" : "skipped";
  }
}

/**
 * Run a request, and return with its answer every write that was pending at any time meanwhile.
 * @template T
 * @param {() => Promise<T>} fetchIt
 * @returns {Promise<[T, Write[]]>}
 */
export async function withWritesMeanwhile(fetchIt) {
  /** @type {Map<number, Write>} */
  const writes = new Map();
  const collect = () => pendingWrites().forEach((write) => writes.set(write.sequence, write));
  collect();
  outbox.addEventListener("change", collect);
  try {
    return [await fetchIt(), [...writes.values()]];
  } finally {
    outbox.removeEventListener("change", collect);
  }
}

/**
 * @param {Assignment} assignment
 * @param {string} label
 */
export function labelText({ senses }, label) {
  const sense = senses.find(({ key }) => key === label);
  if (sense) return senseText(sense);
  return element("span", "", fixedAnswers.get(label)?.name ?? label);
}

/**
 * In an audit, the sense that an answer is about, to write after it.
 * @param {Assignment} assignment
 */
export function tagText(assignment) {
  const { tag } = assignment.occurrence;
  return tag ? [" · ", labelText(assignment, tag)] : [];
}

/**
 * What the annotator has said of an assignment.
 * @param {Assignment} assignment
 */
export function answerText(assignment) {
  const { answer, aside } = assignment;
  if (!answer) return element("span", "muted", say(aside ?? "unlabelled"), ...tagText(assignment));
  const unsure = answer.unsure ? [element("span", "tag warning", say("unsure")), " "] : [];
  const said = labelText(assignment, answer.label);
  return element("span", "", ...unsure, said, ...tagText(assignment));
}
