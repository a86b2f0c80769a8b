/**
 * The model's ranking beside the senses, its reason, and what the model is doing.
 * @import {AnswerList} from "../senses.js"
 * @import {Assignment} from "./types.js"
 */

import { byId, element, say } from "../dom.js";
import { markedText } from "../sentence.js";
import { amendDraft, labelText } from "./answers.js";
import { ask, campaign } from "./campaign.js";
import { queue } from "./queue.js";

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
  const reason = marked ? assignment.reason : null;
  byId("reason").hidden = !reason;
  byId("reason-text").replaceChildren(...(reason ? markedText(reason, "b") : []));
  if (shown.length && !assignment.answer) amendDraft(assignment, { shown });
  return shown;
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
