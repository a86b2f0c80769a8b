/**
 * Words with one sense: what each was given, and objecting to it.
 * @import {Assignment, Target, Text} from "./types.js"
 */

import { ApiError, request } from "../api.js";
import { button, byId, element, say } from "../dom.js";
import { senseText } from "../senses.js";
import { markedText } from "../sentence.js";
import { close } from "./dialogs.js";
import { loadPassage, ownWord, passageOf } from "./passage.js";
import { queue } from "./queue.js";

/**
 * @param {Text} text
 * @param {Target} target
 */
async function object(text, target) {
  const [dialog, said] = [byId("objections", HTMLDialogElement), byId("objection-refused")];
  try {
    await request("PUT", `items/${target.automatic}/objection/`);
    await loadPassage(text.id);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return void (said.textContent = error.temporary ? say("objection-failed") : error.message);
  }
  const own = ownWord(target);
  if (!own) return void (said.textContent = say("objection-taken"));
  // Once the question is closed, a jump could catch a key that was meant for another word.
  if (!dialog.open) return;
  close(dialog);
  queue.goTo(own);
}

/**
 * @param {Text} text
 * @param {Target} target
 */
function row(text, target) {
  const sentence = element("span", "serif", ...markedText(target.occurrence));
  const senses = (text.senses[target.lemma.id] ?? []).map((sense) => senseText(sense, sense.number));
  const action = element("span", "objection-action", say("object"));
  return button("history-row", () => object(text, target), sentence, ...senses, action);
}

/**
 * Offer to object to one word, or to any of the passage's, from the last one read.
 * @param {Assignment | undefined} assignment the word on screen
 * @param {Target} [only]
 */
export function offerObjections(assignment, only) {
  const text = passageOf(assignment);
  if (!text) return;
  const place = text.targets.findIndex(({ occurrence }) => occurrence.id === assignment?.occurrence.id);
  const words = only ? [only] : text.targets.filter((target) => target.automatic);
  const rows = words.map((target) => row(text, target));
  byId("objection-rows").replaceChildren(...rows.map((one) => element("li", "", one)));
  byId("objections-empty").hidden = rows.length > 0;
  byId("objection-refused").textContent = "";
  byId("objections", HTMLDialogElement).showModal();
  (rows[words.findLastIndex((target) => text.targets.indexOf(target) < place)] ?? rows[0])?.focus();
}
