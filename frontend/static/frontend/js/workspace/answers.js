/**
 * Drafting an answer, and putting it in words.
 * @import {Assignment, Draft} from "./types.js"
 */

import { element, say } from "../dom.js";
import { Kept } from "../kept.js";
import { fixedAnswers, senseText } from "../senses.js";
import { campaign } from "./campaign.js";
import { expressionNamed, sensesBeside } from "./extents.js";

/**
 * A skipped item may come back under another assignment, so drafts go by occurrence.
 * @type {Kept<Partial<Draft>>}
 */
const drafts = new Kept("draft");
/** @param {Assignment} assignment */
const draftName = ({ occurrence }) => `${campaign.name}.${occurrence.id}`;

/**
 * @param {Assignment} assignment
 * @returns {Draft}
 */
export function draftOf(assignment) {
  const { unsure = false, comment = "", proposed_gloss = "", shown = [] } = assignment.answer ?? {};
  return { unsure, comment, proposed_gloss, shown, ...drafts.get(draftName(assignment)) };
}

/**
 * Keep what will go with the next label, across a reload too.
 * @param {Assignment} assignment
 * @param {Partial<Draft>} changes
 */
export function amendDraft(assignment, changes) {
  drafts.set(draftName(assignment), { ...drafts.get(draftName(assignment)), ...changes });
}

/** @param {Assignment} assignment */
export function dropDraft(assignment) {
  drafts.set(draftName(assignment), undefined);
}

/**
 * @param {Assignment} assignment
 * @param {string} label
 */
export function labelText({ senses }, label) {
  const sense = (sensesBeside(label) ?? senses).find(({ key }) => key === label);
  if (sense) return senseText(sense);
  return element("span", "", fixedAnswers.get(label)?.name ?? expressionNamed(label) ?? label);
}

/**
 * In an audit, the sense that an answer is about, to write after it.
 * @param {Assignment} assignment
 */
export function tagText(assignment) {
  const { tag } = assignment.occurrence;
  return tag ? [" · ", labelText(assignment, tag)] : [];
}

/** @param {string} name */
const warning = (name) => [element("span", "tag warning", say(name)), " "];

/**
 * What sets an assignment apart from those that are simply labelled, or to be labelled.
 * @param {Assignment} assignment
 */
export function stateTags({ flag, skipped, filled, uncounted }) {
  const aside = flag ? "flagged" : skipped && (filled ? "filled" : "skipped");
  return [uncounted && "not-counted", aside].flatMap((name) => (name ? warning(name) : []));
}

/**
 * What the annotator has said of an assignment.
 * @param {Assignment} assignment
 */
export function answerText(assignment) {
  const { answer, skipped } = assignment;
  const doubt = answer?.unsure ? warning("unsure") : [];
  const said = answer ? labelText(assignment, answer.label) : skipped ? "" : say("unlabelled");
  return element("span", "", ...stateTags(assignment), ...doubt, said, ...tagText(assignment));
}

/**
 * All that the annotator has typed about an assignment.
 * @param {Assignment} assignment
 */
export function remarksOn(assignment) {
  const { answer, flag } = assignment;
  const flagged = flag && [say(`flag-${flag.reason}`), flag.comment].filter(Boolean).join(" — ");
  const { comment } = answer ?? draftOf(assignment);
  const remarks = [answer?.proposed_gloss, comment !== flag?.comment && comment, flagged];
  return remarks.filter(Boolean).join(" · ");
}
