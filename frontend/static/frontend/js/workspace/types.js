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
 * @property {number} unit its lemma's or its passage's, as a unit of work
 * @property {Lemma} lemma
 * @property {Occurrence} occurrence
 * @property {Sense[]} senses
 * @property {LemmaWork} [entry] comes with the first of a lemma in a claim
 * @property {Ranking | null} [suggestion]
 * @property {boolean} [suggestion_marked] its first sense is likelier right than wrong
 * @property {Passage | null} [reason] the example nearest to this occurrence
 * @property {string | null} [sent_back] an adjudicator's reason, which may be empty
 * @property {boolean} [revised] it is back because a revision took the annotator's answer
 * @property {boolean} [filled] colleagues have taken it since it was skipped
 * @property {string | null} [uncounted] why its label does not count
 *
 * @typedef {object} Target A word of a passage.
 * @property {number} sentence
 * @property {Lemma} lemma
 * @property {Occurrence & {spans: [number, number][]}} occurrence
 * @property {boolean} has_guidelines
 * @property {number | null} assignment the annotator's, if it waits for their label
 * @property {number | null} automatic the item's id, if it has one sense and needs no label
 *
 * @typedef {object} Text A passage.
 * @property {number} id
 * @property {string} name
 * @property {boolean} open
 * @property {string[]} sentences
 * @property {Target[]} targets
 * @property {Record<number, Sense[]>} senses by lemma
 *
 * @typedef {LemmaWork & {senses?: Sense[], campaign_guidelines: string}} Entry
 *
 * @typedef {object} LemmaWork
 * @property {string} lemma_guidelines
 * @property {number[]} labelled
 * @property {number} total
 * @property {boolean} has_skips
 */

export {};
