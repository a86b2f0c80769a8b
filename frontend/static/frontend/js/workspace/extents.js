/**
 * The senses of expressions that the annotator has met. Each key is a label that holds its extent.
 * @import {Sense} from "../types.js"
 */

/** By label, all that can be said on the same words. @type {Map<string, Sense[]>} */
const known = new Map();

/** @param {Sense[]} senses of one extent, the last being its missing sense */
export function learnExtent(senses) {
  for (const { key } of senses) known.set(key, senses);
}

/** @param {string | undefined} label */
export const sensesBeside = (label) => known.get(label ?? "");

/** @param {string | undefined} label */
export const saysMissing = (label) => /^(mwe:.*\|)?MISSING_SENSE$/.test(label ?? "");

/**
 * For a label that is still in the outbox after a reload.
 * @param {string} label
 */
export const expressionNamed = (label) => label.match(/^mwe:[\d,-]+\|[A-Z]+\|([^|]+)\|/)?.[1];
