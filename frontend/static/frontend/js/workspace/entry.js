/**
 * A lemma's entry and guidelines, read once before its first sentence, and its progress.
 * @import {Passage, Sense} from "../types.js"
 * @import {Assignment, Entry, Lemma, LemmaWork} from "./types.js"
 */

import { byId, element } from "../dom.js";
import { Kept } from "../kept.js";
import { headwords, relatedWords, senseText } from "../senses.js";
import { markedText } from "../sentence.js";
import { ask, campaign } from "./campaign.js";

/** @type {Map<number, LemmaWork>} */
const entries = new Map();
/** The campaign's guidelines, as they last came. @type {string | undefined} */
let general;
/** The lemmas whose entry is on its way. @type {Set<number>} */
const loading = new Set();
/** The edition of the guidelines that was last read. @type {Kept<number>} */
const editionsRead = new Kept("read");

/** @param {Assignment[]} assignments just claimed */
export function learnEntries(assignments) {
  for (const { lemma, entry } of assignments) if (entry) entries.set(lemma.id, entry);
}

/**
 * A failure leaves the entry as it was.
 * @param {Lemma} lemma
 * @param {number} version of the senses that the page has
 * @param {boolean} again even if it is known
 * @returns {Promise<Entry | undefined>} the entry, if this call brought it
 */
export async function loadEntry({ id }, version, again) {
  if (loading.has(id) || (entries.has(id) && general !== undefined && !again)) return;
  loading.add(id);
  const entry = await ask("GET", `lemmas/${id}/?senses_version=${version}`).catch(() => undefined);
  loading.delete(id);
  if (!entry) return;
  entries.set(id, entry);
  general = entry.campaign_guidelines;
  return entry;
}

/**
 * An audit or a text changes lemma at every turn, so it is introduced only once. So is a tagset.
 * @param {Assignment} assignment
 */
function readKey({ lemma, senses }) {
  if (campaign.byText) return `text.${campaign.name}`;
  return campaign.isAudit ? `audit.${campaign.name}` : senses[0]?.tagset || lemma.id;
}

/**
 * A tagset's lemma that has guidelines of its own is read apart from the others.
 * @param {Assignment} assignment
 */
function editionKey(assignment) {
  const { lemma, senses } = assignment;
  const isApart = readKey(assignment) === senses[0]?.tagset && entries.get(lemma.id)?.lemma_guidelines;
  return isApart ? lemma.id : readKey(assignment);
}

/**
 * A short digest of the guidelines, or 0 if none are known.
 * @param {Lemma} lemma
 */
function edition({ id }) {
  const own = campaign.byText ? "" : entries.get(id)?.lemma_guidelines;
  if (general === undefined || own === undefined) return 0;
  let digest = 0;
  for (const char of general + own) {
    digest = (Math.imul(digest, 31) + char.charCodeAt(0)) | 0;
  }
  return digest;
}

/** @param {Assignment} assignment */
export function markRead(assignment) {
  if (!wasRead(assignment)) editionsRead.set(readKey(assignment), 0);
  editionsRead.set(editionKey(assignment), edition(assignment.lemma));
}

/** @param {Assignment} assignment */
export function wasRead(assignment) {
  return editionsRead.get(readKey(assignment)) !== undefined;
}

/**
 * Whether there are guidelines that differ from those last read.
 * @param {Assignment} assignment
 */
export function hasNewGuidelines(assignment) {
  if (!campaign.byText && !wasRead(assignment)) return false;
  return ![0, editionsRead.get(editionKey(assignment))].includes(edition(assignment.lemma));
}

/**
 * @param {Lemma} lemma
 * @param {Assignment[]} trail
 */
export function progressOf(lemma, trail) {
  const entry = entries.get(lemma.id);
  if (!entry) return undefined;
  const here = trail.filter((known) => known.lemma.id === lemma.id && known.answer && !known.uncounted);
  const done = new Set([...entry.labelled, ...here.map(({ id }) => id)]).size;
  return { done, total: Math.max(done, entry.total) };
}

/**
 * @param {Lemma} lemma
 * @param {Assignment[]} trail
 */
export function mayHaveSkips({ id }, trail) {
  return (entries.get(id)?.has_skips ?? true) || trail.some(({ lemma, skipped }) => lemma.id === id && skipped);
}

/** @param {Passage} example */
export function exampleItem(example) {
  const item = element("li", "sense-example", ...markedText(example, "b"));
  item.lang = campaign.language;
  return item;
}

/** @param {[string, string]} pair */
function note([title, text]) {
  return [element("span", "sense-related", element("i", "", title), " ", text), " "];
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
      element("p", "sense-details", ...relatedWords(sense), ...(sense.notes ?? []).flatMap(note)),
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
  showGuidelines("campaign-guidelines", general ?? "");
}
