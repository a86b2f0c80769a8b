/**
 * The annotator's acts in this tab, on either screen, with the answers that each replaced.
 * @import {Answer, Assignment} from "./types.js"
 *
 * @typedef {{version: number, before: [number, Answer | null][]}} Act
 */

import { Kept } from "../kept.js";
import { campaign } from "./campaign.js";
import { retract, sendLabel } from "./writes.js";

const MOST_ACTS = 100;

/** @type {Kept<Act[]>} */
const kept = new Kept("acts", sessionStorage);
const acts = kept.get(campaign.name) ?? [];

/**
 * Change the answers of some assignments of one lemma, as one act.
 * @param {Assignment[]} assignments
 * @param {Parameters<typeof sendLabel>[1]} changes
 */
export function answerAll(assignments, changes) {
  if (!assignments.length) return;
  const [{ senses }] = assignments;
  /** @type {Act["before"]} */
  const before = assignments.map(({ id, answer }) => [id, answer ?? null]);
  for (const assignment of assignments) sendLabel(assignment, changes);
  acts.push({ version: senses[0]?.version, before });
  kept.set(campaign.name, acts.slice(-MOST_ACTS));
}

/**
 * The last act on these assignments, and those of them that it changed. An act made on other
 * senses cannot be undone: its keys may have changed their meaning.
 * @param {Map<number, Assignment>} assignments
 */
export function lastAct(assignments) {
  /** @param {Act} act */
  const changedBy = ({ before, version }) =>
    before.flatMap(([id]) => assignments.get(id) ?? []).filter((one) => one.answer && one.senses[0]?.version === version);
  const act = acts.findLast((each) => changedBy(each).length);
  return act && { act, changed: changedBy(act) };
}

/**
 * Give back their earlier answers, or none, to those that the last act changed, and return them.
 * @param {Map<number, Assignment>} assignments
 */
export function undoLastAct(assignments) {
  const last = lastAct(assignments);
  if (!last) return [];
  const before = new Map(last.act.before);
  for (const assignment of last.changed) {
    const earlier = before.get(assignment.id);
    if (earlier) {
      const { label, unsure, comment, proposed_gloss } = earlier;
      sendLabel(assignment, { label, unsure, comment, proposed_gloss });
    } else retract(assignment);
  }
  acts.splice(acts.indexOf(last.act), 1);
  kept.set(campaign.name, acts.slice(-MOST_ACTS));
  return last.changed;
}
