/**
 * What stands round the sentence: the lemma or passage, the progress, and the answer just given.
 * @import {Assignment} from "./types.js"
 */

import { byId, element, say } from "../dom.js";
import { markedExcerpt } from "../sentence.js";
import { answerText, labelText, remarksOn } from "./answers.js";
import { campaign } from "./campaign.js";
import { hasNewGuidelines, progressOf } from "./entry.js";
import { passageOf, passageProgress } from "./passage.js";
import { queue } from "./queue.js";
import { percent } from "./suggestions.js";

/** @param {Assignment | undefined} assignment */
export function renderHeading(assignment) {
  const lemma = assignment?.lemma;
  const passage = passageOf(assignment);
  byId("lemma").textContent = (campaign.byText ? passage : lemma)?.name ?? campaign.name;
  const progress = campaign.byText ? passage && passageProgress() : lemma && progressOf(lemma, queue.trail);
  const bar = byId("progress-bar", HTMLProgressElement);
  bar.max = progress?.total || 1;
  bar.value = progress?.done ?? 0;
  byId("progress").hidden = !progress;
  byId("progress-count").textContent = progress ? `${progress.done} / ${progress.total}` : "";
  byId("new-guidelines").hidden = !assignment || !hasNewGuidelines(assignment);
  if (lemma) byId("concordance", HTMLAnchorElement).href = `lemmas/${lemma.id}/`;
}

/**
 * In `after` mode the model speaks here, so that nobody waits for it.
 * @param {Assignment} assignment
 */
function afterthought(assignment) {
  const [first] = assignment.suggestion ?? [];
  if (campaign.suggestions !== "after" || !assignment.suggestion_marked || !assignment.answer) return [];
  if (first.key === assignment.answer.label) return [say("model-agrees")];
  const probability = percent.format(first.probability);
  return [say("model-differs", { probability }), " ", labelText(assignment, first.key)];
}

export function renderPrevious() {
  const { previous, revisited } = queue;
  byId("undo", HTMLButtonElement).disabled = !previous;
  byId("revisiting").hidden = !revisited;
  byId("revised-answer").replaceChildren(...(revisited ? [answerText(revisited)] : []));
  const lines = previous && [
    element("p", "serif", markedExcerpt(previous.occurrence)),
    element("p", "", answerText(previous), " ", element("i", "", remarksOn(previous))),
  ];
  byId("previous").replaceChildren(...(lines ?? []));
  byId("afterthought").replaceChildren(...(previous ? afterthought(previous) : []));
}
