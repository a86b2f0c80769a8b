/**
 * The annotator's writes. An assignment shows what the server sent, and on top of it the writes
 * since made on it, less those that were lost.
 * @import {Write} from "../outbox.js"
 * @import {Answer, Assignment, Draft, Said} from "./types.js"
 */

import { say } from "../dom.js";
import { outbox, whyUncounted } from "../outbox.js";
import { excerpt } from "../sentence.js";
import { amendDraft, draftOf, dropDraft, labelText } from "./answers.js";
import { campaign } from "./campaign.js";
import { saysMissing } from "./extents.js";

/** What each kind of write changes. @type {Record<string, (said: Said, body: any) => Said>} */
const EFFECTS = {
  label: (_, answer) => ({ answer, skipped: false }),
  retraction: () => ({ answer: null }),
  skip: ({ answer }) => ({ skipped: !answer }),
  flag: ({ answer }, flag) => ({ flag: flag.withdrawn ? null : flag, skipped: !answer && !flag.withdrawn }),
};

/** @type {WeakMap<Assignment, {stored: Said, writes: Map<number, Write>}>} */
const records = new WeakMap();

/** @param {Write} write */
function subjectOf(write) {
  const [, id, action] = write.path.match(/^assignments\/(\d+)\/(\w+)/) ?? [];
  return { id: Number(id), action };
}

/**
 * @param {Assignment} assignment
 * @param {Write} write
 * @param {boolean} stands false if it was lost
 */
function replay(assignment, write, stands = true) {
  const { answer, skipped, flag } = assignment;
  const record = records.get(assignment) ?? { stored: { answer, skipped, flag }, writes: new Map() };
  records.set(assignment, record);
  if (stands) record.writes.set(write.sequence, write);
  else record.writes.delete(write.sequence);
  Object.assign(assignment, record.stored);
  for (const [sequence, each] of [...record.writes].sort(([a], [b]) => a - b)) {
    const { action } = subjectOf(each);
    const known = action === "flag" ? record.stored.flag : record.stored.answer;
    if (sequence > (known?.sequence ?? 0)) Object.assign(assignment, EFFECTS[action](assignment, each.body));
  }
}

/**
 * @param {Assignment} assignment
 * @param {"label" | "retraction" | "skip" | "flag"} action
 * @param {Record<string, any>} body
 */
export function post(assignment, action, body = {}) {
  const { id, occurrence, answer, flag } = assignment;
  const what = action === "label" ? labelText(assignment, body.label).textContent?.trim() : say(`write-${action}`);
  const write = {
    path: `assignments/${id}/${action}/`,
    body,
    summary: excerpt(occurrence),
    said: [what, body.proposed_gloss, body.comment].filter(Boolean).join(" · "),
    link: campaign.ownLabels,
  };
  replay(assignment, outbox.post(write, Math.max(answer?.sequence ?? 0, flag?.sequence ?? 0)));
}

/**
 * @param {Assignment} assignment
 * @param {Partial<Answer> & {milliseconds?: number, upcoming?: number[]}} changes with no label, the present one stands
 */
export function sendLabel(assignment, changes) {
  const { answer, senses } = assignment;
  // A key means what it did in the senses that it was chosen from.
  const senses_version = (changes.label ? changes.senses_version : answer?.senses_version) ?? senses[0]?.version;
  /** @type {Partial<Answer>} */
  const body = { ...draftOf(assignment), label: answer?.label, ...changes, senses_version };
  // A revision may follow a suggestion from an earlier visit: the server knows what it sent.
  if (campaign.suggestions === "after" && answer && !body.shown?.length) delete body.shown;
  dropDraft(assignment);
  if (!saysMissing(body.label) && body.proposed_gloss) {
    amendDraft(assignment, { proposed_gloss: body.proposed_gloss });
    body.proposed_gloss = "";
  }
  post(assignment, "label", body);
}

/**
 * Take back the label. Its comment and doubt wait for the next one.
 * @param {Assignment} assignment
 */
export function retract(assignment) {
  const { answer } = assignment;
  if (!answer) return;
  post(assignment, "retraction");
  salvage(assignment, answer);
}

/**
 * Keep for the next label what went with one that no longer stands.
 * @param {Assignment} assignment
 * @param {Omit<Draft, "shown">} answer
 */
function salvage(assignment, { unsure, comment, proposed_gloss }) {
  if (!assignment.answer) amendDraft(assignment, { unsure, comment, proposed_gloss });
}

/**
 * Bring assignments up to date with writes that the server may not have had when it sent them.
 * @param {Assignment[]} assignments
 * @param {Iterable<Write>} writes
 */
export function applyWrites(assignments, writes) {
  const byId = new Map(assignments.map((assignment) => [assignment.id, assignment]));
  for (const write of writes) {
    const assignment = byId.get(subjectOf(write).id);
    if (assignment) replay(assignment, write);
  }
}

/**
 * Fetch assignments, and apply every write that was pending at any time meanwhile.
 * @param {() => Promise<Assignment[]>} fetchThem
 */
export async function withWritesMeanwhile(fetchThem) {
  /** @type {Map<number, Write>} */
  const writes = new Map();
  const collect = () => {
    for (const write of outbox.writes("pending")) writes.set(write.sequence, write);
    for (const write of outbox.writes("refused")) writes.delete(write.sequence);
  };
  collect();
  outbox.addEventListener("change", collect);
  try {
    const assignments = await fetchThem();
    applyWrites(assignments, writes.values());
    return assignments;
  } finally {
    outbox.removeEventListener("change", collect);
  }
}

/**
 * Keep a page's assignments in step with what becomes of the writes of any tab.
 * @param {() => Assignment[]} known
 * @param {(sensesVersion?: number) => void} changed gets the campaign's version, from a receipt
 */
export function followWrites(known, changed) {
  for (const type of /** @type {const} */ (["saved", "lost"])) {
    outbox.on(type, ({ write, answer: receipt }) => {
      const { id, action } = subjectOf(write);
      const assignment = known().find((one) => one.id === id);
      if (!assignment) return;
      replay(assignment, write, type === "saved");
      if (action === "label" && type === "lost") salvage(assignment, /** @type {Answer} */ (write.body));
      if (action === "label" && receipt) {
        assignment.uncounted = whyUncounted(receipt);
        if (!assignment.suggestion) {
          const { suggestion, suggestion_marked, reason } = receipt;
          Object.assign(assignment, { suggestion, suggestion_marked, reason });
        }
        // A manager may have changed the mode since the page was loaded.
        if (receipt.suggestion) campaign.suggestions = "after";
        if (assignment.uncounted === "revised") amendDraft(assignment, { comment: receipt.comment });
      }
      changed(receipt?.senses_version);
    });
  }
}
