/**
 * @import {Occurrence, Sense} from "../types.js"
 *
 * @typedef {object} Vote
 * @property {string} label
 * @property {boolean} unsure
 * @property {string} comment
 * @property {string} proposed_gloss
 * @property {string | null} annotator
 *
 * @typedef {object} Verdict
 * @property {"decide" | "exclude" | "send_back"} action
 * @property {string[]} labels
 * @property {string} reason
 * @property {number} [sequence] of its write
 *
 * @typedef {object} Dispute
 * @property {number} id
 * @property {{id: number}} lemma
 * @property {string} status
 * @property {boolean} needs_review
 * @property {{labels: string[], reason: string, adjudicator: string | null} | null} decision
 * @property {number} sequence
 * @property {string} item_version names the state that the next verdict is made on
 * @property {Occurrence} occurrence
 * @property {Sense[]} senses
 * @property {Vote[]} labels
 * @property {string[]} contenders the two labels most given, in the dictionary's order, then any others
 * @property {Verdict[]} verdicts those given on this page and not undone
 * @property {boolean} [leftAsItIs] it needs no verdict from this page
 *
 * @typedef {{at: string, who: string | null, what: string, answers: string[], note: string}} Act
 *
 * @typedef {object} Evidence
 * @property {Record<string, Occurrence[]>} precedents
 * @property {string[]} before
 * @property {string[]} after
 * @property {Act[]} history
 */

export {};
