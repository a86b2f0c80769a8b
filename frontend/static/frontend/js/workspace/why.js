/**
 * On request, the words that weigh most for the likeliest sense. A worker has to read the
 * sentence again, so the answer may take a few tries.
 * @import {Assignment} from "./types.js"
 *
 * @typedef {{state: string, spans: [number, number][]}} Explanation
 */

import { request } from "../api.js";
import { byId, say } from "../dom.js";
import { rangeOf } from "../ranges.js";
import { campaign } from "./campaign.js";

const ASK_AGAIN_MS = { waiting: 500, no_worker: 5_000 };

// A browser that has no highlights still lists the words.
const highlight = CSS.highlights ? new Highlight() : undefined;
/** @type {{assignment: Assignment, sense: string} | undefined} */
let offered;
/** The request that is on screen. @type {Explanation | undefined} */
let asked;

/** @param {Explanation} explanation */
function wordsOf({ state, spans }) {
  const points = [...(offered?.assignment.occurrence.text ?? "")];
  const words = spans.map((span) => points.slice(...span).join("")).join(", ");
  // Where no sense is marked as suggested, nothing else says which one is explained.
  const sense = offered?.assignment.senses.find(({ key }) => key === offered?.sense)?.number ?? offered?.sense ?? "";
  return say(words ? "why-words" : `why-${state}`, { words, sense });
}

/** Call it again whenever the sentence has been drawn anew. */
export function paintWhy() {
  if (!asked && byId("why-text").hidden) return;
  byId("why").ariaPressed = String(Boolean(asked));
  byId("why-text").hidden = !asked;
  const text = asked ? wordsOf(asked) : "";
  if (byId("why-text").textContent !== text) byId("why-text").textContent = text;
  highlight?.clear();
  const sentence = campaign.byText ? byId("text").querySelector("p:has([aria-current])") : byId("sentence");
  if (sentence) for (const span of asked?.spans ?? []) highlight?.add(rangeOf(sentence, span));
}

/**
 * @param {Assignment} assignment
 * @param {string | undefined} sense the likeliest on screen, if any is
 */
export function offerWhy(assignment, sense) {
  offered = sense ? { assignment, sense } : undefined;
  asked = undefined;
  byId("why", HTMLButtonElement).disabled = !offered;
  paintWhy();
}

/** @param {Explanation} explanation */
async function fetchInto(explanation) {
  if (!offered || asked !== explanation) return;
  const path = `assignments/${offered.assignment.id}/explanation/?sense=${encodeURIComponent(offered.sense)}`;
  Object.assign(explanation, await request("GET", path).catch(() => ({ state: "unavailable" })));
  paintWhy();
  const { state } = explanation;
  if (state === "waiting" || state === "no_worker") setTimeout(() => fetchInto(explanation), ASK_AGAIN_MS[state]);
}

export function toggleWhy() {
  asked = asked ? undefined : { state: "waiting", spans: [] };
  paintWhy();
  if (asked) fetchInto(asked);
}

if (highlight) CSS.highlights.set("why", highlight);
