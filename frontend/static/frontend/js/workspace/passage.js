/**
 * In reading order, the passage round the word on screen. It gives the queue the annotator's
 * other words in it, so that any can be picked, and work goes on through an outage.
 * @import {Assignment, Target, Text} from "./types.js"
 */

import { byId } from "../dom.js";
import { excerpt } from "../sentence.js";
import { answerText } from "./answers.js";
import { ask, fetchHistory } from "./campaign.js";
import { queue } from "./queue.js";
import { drawSentence, drawText, keepInView, markAnswers, targetsAt } from "./text.js";
import { withWritesMeanwhile } from "./writes.js";

const TRY_AGAIN_MS = 5_000;

/** The one that is drawn. @type {Text | undefined} */
let text;
/** Names the last request that the word on screen called for. */
let asked = "";
/** The version of the senses that `text` was asked for at. */
let version = 0;
/** @type {Assignment | undefined} */
let followed;

/** The annotator's assignments in the passage, by occurrence. */
function ownWords() {
  const here = [...queue.trail, ...queue.ahead].filter(({ unit }) => unit === text?.id);
  return new Map(here.map((assignment) => [assignment.occurrence.id, assignment]));
}

/**
 * @param {Text} passage
 * @returns {Assignment[]}
 */
function heldIn({ id: unit, targets, senses }) {
  return targets.flatMap(({ assignment: id, lemma, occurrence }) =>
    id ? [{ id, unit, lemma, occurrence, senses: senses[lemma.id] ?? [] }] : [],
  );
}

/**
 * Fetch a passage, and draw it unless the annotator has since gone to another.
 * @param {number} id
 * @param {() => boolean} isWanted
 */
export async function loadPassage(id, isWanted = () => queue.current?.unit === id) {
  const at = queue.version;
  const loading = /** @type {Promise<Text>} */ (ask("GET", `passages/${id}/`));
  const own = await withWritesMeanwhile(async () => {
    const [passage, dealtWith] = await Promise.all([loading, fetchHistory({ passage: id })]);
    return [...dealtWith, ...heldIn(passage)];
  });
  const passage = await loading;
  if (!isWanted()) return;
  [text, version, followed] = [passage, at, undefined];
  drawText(text);
  queue.adopt(own);
}

/** @param {Assignment} assignment */
async function fetchFor({ unit, id }) {
  const request = `${unit} ${queue.version} ${text?.id === unit ? id : ""}`;
  if (request === asked) return;
  asked = request;
  await loadPassage(unit).catch(() => setTimeout(() => (asked = ""), TRY_AGAIN_MS));
  if (queue.current?.unit !== unit) asked = "";
}

/** @param {Assignment | undefined} assignment */
function targetOf(assignment) {
  return text?.targets.find(({ occurrence }) => occurrence.id === assignment?.occurrence.id);
}

/**
 * Call it whenever the queue has changed.
 * @param {Assignment} assignment
 */
export function showPassage(assignment) {
  if (text?.id !== assignment.unit) text = undefined;
  const target = targetOf(assignment);
  // A word may have been mended, or objected to, since the passage came.
  if (!target || target.automatic || version < queue.version) fetchFor(assignment);
  if (text) markAnswers(ownWords(), assignment);
  if (assignment === followed) return;
  if (!text) drawSentence(assignment);
  keepInView(followed?.unit === assignment.unit ? "auto" : "instant");
  followed = assignment;
  byId("word").textContent = assignment.occurrence.lemma;
  byId("word-pos").textContent = assignment.occurrence.pos;
  requestAnimationFrame(() => byId("answers").parentElement?.scrollTo(0, 0));
  byId("spoken").textContent = excerpt(assignment.occurrence);
  byId("word-guidelines").hidden = !target?.has_guidelines;
  byId("passage-finished").hidden = !isFinished();
  byId("item-tools").hidden = isFinished();
}

/** Whether the passage on screen is only to be read. */
export const isFinished = () => text?.open === false;

/** @param {Assignment | undefined} assignment */
export function passageOf(assignment) {
  return text?.id === assignment?.unit ? text : undefined;
}

export function passageProgress() {
  const own = [...ownWords().values()];
  return { done: own.filter(({ answer, uncounted }) => answer && !uncounted).length, total: own.length };
}

/**
 * The annotator's next word in the passage, or their first.
 * @param {Assignment} [assignment]
 */
export function wordAfter(assignment) {
  const [own, targets] = [ownWords(), text?.targets ?? []];
  const place = targets.findIndex((target) => target === targetOf(assignment));
  return targets.slice(place + 1).flatMap(({ occurrence }) => own.get(occurrence.id) ?? [])[0];
}

/** @param {Target} target */
export const ownWord = ({ occurrence }) => ownWords().get(occurrence.id);

/**
 * @param {(assignment: Assignment) => void} pick
 * @param {(target: Target) => void} question is given a word with one sense
 */
export function listenToText(pick, question) {
  new ResizeObserver(() => keepInView("instant")).observe(byId("text"));
  byId("text").addEventListener("click", ({ target: node }) => {
    if (getSelection()?.isCollapsed === false) return;
    // Focus left behind by the mouse would show a ring at the next key.
    byId("text").blur();
    const targets = targetsAt(node);
    // Where targets overlap, each click takes the next.
    const place = targets.findIndex((target) => target === targetOf(queue.current));
    const turn = [...targets.slice(place + 1), ...targets.slice(0, place + 1)];
    const target = turn.find((each) => ownWord(each) || each.automatic);
    const own = target && ownWord(target);
    if (own) pick(own);
    else if (target && !isFinished()) question(target);
  });
  byId("text").addEventListener("pointerover", ({ target: node }) => {
    const [target] = targetsAt(node);
    if (!target || !(node instanceof HTMLElement)) return;
    const own = ownWord(target);
    node.title = own ? (answerText(own).textContent ?? "") : (target.automatic && text?.senses[target.lemma.id]?.[0]?.gloss) || "";
  });
}
