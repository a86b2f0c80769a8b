/**
 * The model's ranking beside the senses, its reason, and what the model is doing.
 * @import {AnswerList} from "../senses.js"
 * @import {Assignment} from "./types.js"
 */

import { byId, element, isPressed, say } from "../dom.js";
import { markedText } from "../sentence.js";
import { amendDraft, labelText } from "./answers.js";
import { ask, campaign } from "./campaign.js";
import { queue } from "./queue.js";
import { offerWhy } from "./why.js";

const MOST_SHOWN = 3;
const LEAST_PROBABILITY = 0.15;
const STATUS_EVERY_MS = 10_000;

export const percent = new Intl.NumberFormat(document.documentElement.lang, { style: "percent" });

/**
 * Put the likeliest senses on screen, and note them for the label. None is ever selected, and
 * the first is called a suggestion only where the server marks it.
 * @param {Assignment} assignment
 * @param {AnswerList} list
 */
export function showSuggestion(assignment, list) {
  const marked = Boolean(assignment.suggestion_marked);
  const shown = (assignment.suggestion ?? [])
    .filter(({ probability }) => probability >= LEAST_PROBABILITY)
    .slice(0, MOST_SHOWN)
    .map(({ key, probability }) => ({ key, probability }));
  for (const [rank, { key, probability }] of shown.entries()) {
    const first = marked && !rank;
    const text = say(first ? "suggested" : "runner-up", { probability: percent.format(probability) });
    list.note(key, element("span", first ? "suggested suggested-first" : "suggested", text));
  }
  // In a long entry, the suggested sense may be out of sight.
  byId("likeliest").hidden = !marked;
  byId("likeliest-text").replaceChildren(marked ? labelText(assignment, shown[0].key) : "");
  showReason(assignment);
  offerWhy(assignment, shown[0]?.key);
  if (shown.length && !assignment.answer) amendDraft(assignment, { shown });
  return shown;
}

/**
 * The nearest example, unless the list of senses shows it already.
 * @param {Assignment} assignment
 */
export function showReason({ reason, senses, suggestion, suggestion_marked }) {
  const examples = senses.find(({ key }) => key === suggestion?.[0].key)?.examples ?? [];
  const onScreen = isPressed("show-examples") ? examples : examples.slice(0, 1);
  const adds = reason && suggestion_marked && !onScreen.some(({ text }) => text === reason.text);
  byId("reason").hidden = !adds;
  byId("reason-text").replaceChildren(...(adds ? markedText(reason, "b") : []));
}

let state = "";

/** Say why there are no suggestions, and fetch them once there are. */
export async function watchModel() {
  if (campaign.suggestions === "off") return;
  const status = document.hidden ? null : await ask("GET", "suggestions/").catch(() => null);
  if (status) {
    byId("model-status").textContent = status.message;
    // A claim counts as activity, so an idle page must not make one at every turn.
    if (state && status.state !== state) queue.claim();
    state = status.state;
  }
  if (state !== "ready") setTimeout(watchModel, STATUS_EVERY_MS);
}
