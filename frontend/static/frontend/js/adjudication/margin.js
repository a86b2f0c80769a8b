/**
 * What stands round the item: progress, groups, the last verdict, and the end of the list.
 * @import {Dispute, Verdict} from "./types.js"
 */

import { button, byId, element, say } from "../dom.js";
import { excerpt } from "../sentence.js";
import { shortName } from "./contenders.js";
import { groupOf, groupSizes, pile } from "./pile.js";

/**
 * @param {Dispute} dispute
 * @param {string[]} labels none if it is excluded
 */
function answerText(dispute, labels) {
  const named = labels.map((label) => {
    const sense = dispute.senses.find(({ key }) => key === label);
    return sense && labels.length === 1 ? `${sense.number}. ${sense.gloss}` : shortName(dispute, label);
  });
  return named.join(" + ") || say("exclude");
}

/**
 * @param {Dispute} dispute
 * @param {Verdict} verdict
 */
function verdictText(dispute, { action, labels }) {
  return action === "send_back" ? say(action) : answerText(dispute, labels);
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

function renderProgress() {
  const [total, done] = [pile.disputes.length, pile.disputes.length - pile.left.length];
  Object.assign(byId("progress-bar", HTMLProgressElement), { max: total || 1, value: done });
  byId("progress-count").textContent = `${done} / ${total}${pile.loading ? "+" : ""}`;
  byId("progress").hidden = !total;
}

function renderGroups() {
  const { left, current } = pile;
  const rows = [...groupSizes(left)].map(([group, size]) => {
    const first = /** @type {Dispute} */ (left.find((dispute) => groupOf(dispute) === group));
    const shared = [first.occurrence.tag ?? [], first.contenders.slice(0, 2)].flat();
    const name = shared.map((label) => shortName(first, label)).join(" · ") || say("no-label");
    const row = button("tool", () => pile.goTo(first), element("span", "", name), " ", element("span", "tag", `${size}`));
    row.ariaCurrent = current && groupOf(current) === group ? "true" : null;
    return element("li", "", row);
  });
  byId("groups").replaceChildren(...rows);
}

function renderPrevious() {
  const last = pile.trail.at(-1) ?? [];
  const verdict = last[0]?.verdicts.at(-1);
  const lines = verdict && [
    element("p", "serif", last.length > 1 ? say("items", { count: last.length }) : excerpt(last[0].occurrence)),
    element("p", "", verdictText(last[0], verdict)),
  ];
  byId("previous").replaceChildren(...(lines ?? []));
  byId("undo", HTMLButtonElement).disabled = !verdict;
}

function renderRest() {
  const { failure, loading, disputes, left } = pile;
  byId("rest-actions").hidden = loading;
  if (loading) return;
  const counts = { done: disputes.length - left.length, skipped: left.length };
  const text = failure ? failure.message || say("failed-text") : say(disputes.length ? "done-text" : "empty-text", counts);
  byId("rest-title").textContent = say(failure ? "failed-title" : "done-title");
  byId("rest-text").textContent = text;
  byId("start-again").hidden = !left.length;
}

export function renderMargin() {
  renderProgress();
  renderPrevious();
  if (pile.current) renderGroups();
  else renderRest();
}
