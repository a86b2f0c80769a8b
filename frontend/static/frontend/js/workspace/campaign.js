/**
 * The campaign that the page is about, and the annotator's own rows in it.
 * @import {Assignment} from "./types.js"
 */

import { request } from "../api.js";
import { pageData } from "../dom.js";
import { learnExtent } from "./extents.js";

/** @type {{name: string, isAudit: boolean, byText: boolean, hasGuidelines: boolean, suggestions: string, language: string, claimLimit: number, ownLabels: string}} */
export const campaign = pageData("campaign-data");

/**
 * @param {string} method
 * @param {string} path under the campaign's
 * @param {object} [body]
 */
export function ask(method, path, body) {
  return request(method, `campaigns/${encodeURIComponent(campaign.name)}/${path}`, body);
}

/**
 * The items that the annotator holds, topped up to `count`. Those that are known, and the senses
 * of their lemmas, are not sent again.
 * @param {number} count
 * @param {Assignment[]} known
 * @param {number} version of their senses
 * @returns {Promise<Assignment[]>}
 */
export async function fetchHeld(count, known = [], version = 0) {
  /** @type {Assignment[]} */
  const sent = await ask("POST", "claims/", { count, known: known.map(({ id }) => id), senses_version: version });
  const senses = new Map([...known, ...sent].filter((one) => one.senses).map((one) => [one.lemma.id, one.senses]));
  return sent.flatMap((one) =>
    one.lemma ? { ...one, senses: senses.get(one.lemma.id) ?? [] } : known.filter(({ id }) => id === one.id),
  );
}

/**
 * The items that the annotator has dealt with, the last at the end.
 * @param {{lemma: number} | {passage: number}} [within] all of these; by default, the latest of any
 * @returns {Promise<Assignment[]>}
 */
export async function fetchHistory(within) {
  /** @type {Assignment[][]} */
  const [labelled, aside] = [[], []];
  for (let query = `?${Object.entries(within ?? {}).map((pair) => pair.join("="))}`; query; ) {
    const page = await ask("GET", `history/${query}`);
    for (const one of [...page.results, ...page.aside]) one.senses = page.senses[one.lemma.id] ?? [];
    Object.values(page.expressions).forEach(learnExtent);
    labelled.unshift(...page.results.reverse());
    aside.push(...page.aside);
    query = within && page.next ? new URL(page.next).search : "";
  }
  // A skip has no time. Items are served in the order of their ids, which tells where it came.
  for (const one of aside) labelled.splice(labelled.findLastIndex(({ id }) => id < one.id) + 1, 0, one);
  return labelled;
}
