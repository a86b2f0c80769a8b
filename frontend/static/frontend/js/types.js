/**
 * The shapes that the API sends. Offsets are code points, end exclusive.
 *
 * @typedef {object} Passage
 * @property {string} text
 * @property {number | null} start
 * @property {number | null} end
 * @property {[number, number][]} [spans] each piece; an expression with gaps has several
 * @property {[number, number] | null} [reflexive]
 *
 * @typedef {Passage & {id: string, lemma: string, pos: string, start: number, end: number, spans: [number, number][], tag: string | null}} Occurrence
 *   In an audit, `tag` is the key of the sense to judge.
 *
 * @typedef {{lemma: string, pos: string, spans: [number, number][]}} Extent
 *
 * @typedef {object} Sense
 * @property {string} key
 * @property {string} number
 * @property {string} gloss
 * @property {string[]} tags
 * @property {boolean} pronominal
 * @property {string} parent the key of the sense that it refines
 * @property {string} headword
 * @property {number} entry
 * @property {string} [tagset] names the list, if other lemmas offer it too
 * @property {Passage[]} examples
 * @property {string[]} [synonyms] in a wordnet, the synset's other members
 * @property {string[]} [hypernyms]
 * @property {[string, string][]} [notes] each a title and a text
 * @property {Extent} [expression] the sense is not the item's lemma's, but this expression's
 * @property {number} version goes back with an answer, as a revision may change what keys mean
 */

export {};
