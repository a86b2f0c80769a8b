/**
 * The campaign that the page is about, and the annotator's own rows in it.
 * @import {Assignment} from "./types.js"
 */

import { request } from "../api.js";
import { pageData } from "../dom.js";

/** @type {{name: string, isAudit: boolean, suggestions: string, language: string, claimLimit: number}} */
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
 * One page of labelled assignments, the last answered first, and the query for the next.
 * @param {string} query
 * @returns {Promise<{assignments: Assignment[], next: string | null}>}
 */
export async function fetchHistory(query = "") {
  const { results, senses, next } = await ask("GET", `history/${query}`);
  for (const assignment of results) assignment.senses = senses[assignment.lemma.id] ?? [];
  return { assignments: results, next: next && new URL(next).search };
}
