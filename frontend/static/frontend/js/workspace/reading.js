/**
 * On request, the sentence's neighbours, and more examples of each sense.
 * @import {AnswerList} from "../senses.js"
 * @import {Assignment} from "./types.js"
 */

import { request } from "../api.js";
import { byId, element, isPressed, say } from "../dom.js";
import { frameSentence } from "../stage.js";
import { fetchHistory } from "./campaign.js";
import { exampleItem } from "./entry.js";
import { queue } from "./queue.js";

const OWN_EXAMPLES = 3;

/** @type {Map<string, Promise<any>>} */
const fetched = new Map();

/**
 * Fetch something once. A failure gives undefined, and is tried again the next time.
 * @template T
 * @param {string} key
 * @param {() => Promise<T>} fetchIt
 * @returns {Promise<T | undefined>}
 */
function once(key, fetchIt) {
  const promise = fetched.get(key) ?? fetchIt().catch(() => void fetched.delete(key));
  fetched.set(key, promise);
  return promise;
}

/**
 * @param {Assignment} assignment
 * @returns {Promise<{before: string[], after: string[]} | undefined>}
 */
function neighboursOf({ id }) {
  return once(`neighbours ${id}`, () => request("GET", `assignments/${id}/neighbours/`));
}

/** @param {Assignment} assignment */
export async function showNeighbours(assignment) {
  const wanted = isPressed("show-neighbours");
  byId("stage").classList.toggle("stage-wide", wanted);
  for (const side of ["before", "after"]) byId(side).replaceChildren();
  if (!wanted) return;
  const loading = neighboursOf(assignment);
  queue.ahead.slice(0, 3).forEach(neighboursOf);
  const found = await loading;
  if (queue.current !== assignment || !isPressed("show-neighbours")) return;
  byId("before").textContent = found?.before.join(" ") ?? "";
  byId("after").textContent = found?.after.join(" ") ?? say("neighbours-failed");
  if (found && !found.before.length && !found.after.length)
    byId("after").append(say("neighbours-none"));
  frameSentence();
}

/**
 * The annotator's other labelled items of this lemma, the last first.
 * @param {Assignment} assignment
 */
async function earlierChoices({ id, lemma, senses }) {
  const stored = await once(`history ${lemma.id} ${senses[0]?.version}`, () => fetchHistory({ lemma: lemma.id }));
  const recent = queue.trail.filter((known) => known.lemma.id === lemma.id).reverse();
  const recentIds = new Set(recent.map((known) => known.id));
  const older = stored?.filter((known) => !recentIds.has(known.id)).reverse() ?? [];
  return [...recent, ...older].filter((known) => known.id !== id);
}

/**
 * @param {Assignment} assignment
 * @param {AnswerList} list
 * @param {Assignment["senses"]} senses those in the list
 */
export async function showExamples(assignment, list, senses) {
  const own = isPressed("show-examples") ? await earlierChoices(assignment) : [];
  if (queue.current !== assignment) return;
  for (const old of byId("item").querySelectorAll(".examples")) old.remove();
  if (!isPressed("show-examples")) return;
  for (const sense of senses) {
    const chosen = own.filter(({ answer }) => answer?.label === sense.key).slice(0, OWN_EXAMPLES);
    const yours = chosen.map(({ occurrence }) => exampleItem(occurrence));
    for (const item of yours) item.prepend(element("span", "tag", say("your-choice")), " ");
    list
      .row(sense.key)
      ?.append(element("ul", "examples", ...sense.examples.slice(1).map(exampleItem), ...yours));
  }
}
