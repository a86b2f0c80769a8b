/**
 * @import {Occurrence, Passage, Sense} from "../types.js"
 *
 * @typedef {{id: number, name: string}} Lemma
 * @typedef {{key: string, probability: number}[]} Ranking
 *
 * @typedef {object} Draft What goes with a label.
 * @property {boolean} unsure
 * @property {string} comment
 * @property {string} proposed_gloss
 * @property {Ranking} shown
 *
 * @typedef {Draft & {label: string, sequence: number | null, senses_version?: number}} Answer
 *
 * @typedef {object} Said What the annotator has done with an item.
 * @property {Answer | null} [answer]
 * @property {boolean} [skipped] set aside with no label, by a skip or a flag
 * @property {{reason: string, comment: string, sequence: number | null} | null} [flag]
 *
 * @typedef {Offer & Said} Assignment
 *
 * @typedef {object} Offer
 * @property {number} id
 * @property {Lemma} lemma
 * @property {Occurrence} occurrence
 * @property {Sense[]} senses
 * @property {Ranking | null} [suggestion]
 * @property {boolean} [suggestion_marked] its first sense is likelier right than wrong
 * @property {Passage | null} [reason] the example nearest to this occurrence
 * @property {string | null} [sent_back] an adjudicator's reason, which may be empty
 * @property {boolean} [revised] it is back because a revision took the annotator's answer
 * @property {boolean} [filled] colleagues have taken it since it was skipped
 * @property {string | null} [uncounted] why its label does not count
 *
 * @typedef {object} Entry
 * @property {Sense[]} senses
 * @property {string} campaign_guidelines
 * @property {string} lemma_guidelines
 * @property {number[]} labelled
 * @property {number} total
 */

export {};
