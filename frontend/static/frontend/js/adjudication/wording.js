/**
 * Labels, verdicts and decisions in words.
 * @import {Dispute, Verdict} from "./types.js"
 */

import { say } from "../dom.js";
import { fixedAnswers } from "../senses.js";

/**
 * A label's number, or a fixed answer's name.
 * @param {Dispute} dispute
 * @param {string} label
 */
export function shortName({ senses }, label) {
  const sense = senses.find(({ key }) => key === label);
  if (sense?.expression) return `${sense.expression.lemma} ${sense.number || "?"}`;
  return fixedAnswers.get(label)?.name ?? sense?.number ?? label;
}

/**
 * @param {Dispute} dispute
 * @param {string[]} labels none if it is excluded
 */
function answerText(dispute, labels) {
  const named = labels.map((label) => {
    const sense = dispute.senses.find(({ key }) => key === label);
    return shortName(dispute, label) + (sense && labels.length === 1 ? `. ${sense.gloss}` : "");
  });
  return named.join(" + ") || say("exclude");
}

/**
 * @param {Dispute} dispute
 * @param {Verdict} [verdict] none for an undo
 */
export function verdictText(dispute, verdict) {
  if (!verdict) return say("undo");
  return verdict.action === "send_back" ? say("send_back") : answerText(dispute, verdict.labels);
}

/**
 * How the item stands now; nothing for a plain dispute.
 * @param {Dispute} dispute
 */
export function standingText(dispute) {
  const [verdict, decision] = [dispute.verdicts.at(-1), dispute.decision];
  if (verdict) return [verdictText(dispute, verdict), verdict.reason].filter(Boolean).join(" · ");
  if (!decision) return dispute.status === "open" ? say("awaiting") : "";
  const gold = say("gold", { answer: answerText(dispute, decision.labels) });
  const flag = dispute.needs_review && say("needs-review");
  return [flag, gold, decision.adjudicator, decision.reason].filter(Boolean).join(" · ");
}
