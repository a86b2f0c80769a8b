/**
 * A lemma's entry and guidelines, read once before its first sentence, and its progress.
 * @import {Passage, Sense} from "../types.js"
 * @import {Assignment, Entry, Lemma} from "./types.js"
 */

import { account } from "../api.js";
import { byId, element } from "../dom.js";
import { headwords, senseText } from "../senses.js";
import { markedText } from "../sentence.js";
import { ask, campaign } from "./campaign.js";

/** Null while it is on its way. @type {Map<number, Entry | null>} */
const entries = new Map();

/**
 * @param {Lemma} lemma
 * @returns {Promise<boolean>} whether this call brought it
 */
export async function loadEntry({ id }) {
  if (entries.has(id)) return false;
  entries.set(id, null);
  try {
    entries.set(id, await ask("GET", `lemmas/${id}/`));
  } catch {
    entries.delete(id);
  }
  return entries.has(id);
}

/** @param {Lemma} lemma */
export function forgetEntry({ id }) {
  entries.delete(id);
}

/**
 * An audit has few items a lemma and shows the entry with each, so it is introduced only once.
 * @param {Lemma} lemma
 */
function readKey({ id }) {
  return `polyseme.read.${account}.${campaign.isAudit ? `audit.${campaign.name}` : id}`;
}

/**
 * A short digest of the guidelines, or "" until they are loaded.
 * @param {Lemma} lemma
 */
function edition({ id }) {
  const entry = entries.get(id);
  if (!entry) return "";
  let digest = 0;
  for (const char of entry.campaign_guidelines + entry.lemma_guidelines) {
    digest = (Math.imul(digest, 31) + char.charCodeAt(0)) | 0;
  }
  return String(digest);
}

/** @type {Map<string, string>} */
const readHere = new Map();

/** @param {Lemma} lemma */
function editionRead(lemma) {
  return readHere.get(readKey(lemma)) ?? localStorage.getItem(readKey(lemma));
}

/** @param {Lemma} lemma */
export function markRead(lemma) {
  readHere.set(readKey(lemma), edition(lemma));
  try {
    localStorage.setItem(readKey(lemma), edition(lemma));
  } catch {
    // The storage is full, so the entry will be shown again after a reload.
  }
}

/** @param {Lemma} lemma */
export function wasRead(lemma) {
  return editionRead(lemma) !== null;
}

/**
 * Whether there are guidelines that differ from those last read.
 * @param {Lemma} lemma
 */
export function hasNewGuidelines(lemma) {
  return !["", "0", editionRead(lemma)].includes(edition(lemma));
}

/**
 * @param {Lemma} lemma
 * @param {Assignment[]} trail
 */
export function progressOf(lemma, trail) {
  const entry = entries.get(lemma.id);
  if (!entry) return undefined;
  const here = trail.filter((known) => known.lemma.id === lemma.id && known.answer);
  const done = new Set([...entry.labelled, ...here.map(({ id }) => id)]).size;
  return { done, total: Math.max(done, entry.total) };
}

/** @param {Passage} example */
export function exampleItem(example) {
  const item = element("li", "sense-example", ...markedText(example, "b"));
  item.lang = campaign.language;
  return item;
}

/** @param {Sense[]} senses */
function entryRows(senses) {
  const headings = headwords(senses);
  return senses.map((sense, index) => {
    const examples = element("ul", "examples", ...sense.examples.map(exampleItem));
    return element(
      "li",
      sense.parent ? "sense-refining" : "",
      ...headings[index],
      senseText(sense),
      examples,
    );
  });
}

/**
 * @param {string} id
 * @param {string} html sanitised by the server
 */
function showGuidelines(id, html) {
  const parsed = new DOMParser().parseFromString(html, "text/html");
  byId(id).replaceChildren(...parsed.body.childNodes);
  byId(id).closest("section")?.toggleAttribute("hidden", !html);
}

/** @param {Assignment} assignment */
export function renderEntry({ lemma, senses }) {
  const entry = entries.get(lemma.id);
  byId("entry-senses").replaceChildren(...entryRows(senses));
  showGuidelines("lemma-guidelines", entry?.lemma_guidelines ?? "");
  showGuidelines("campaign-guidelines", entry?.campaign_guidelines ?? "");
}
