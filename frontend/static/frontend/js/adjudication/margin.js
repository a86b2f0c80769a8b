/**
 * What stands round the item: progress, groups, the last verdict, and the end of the list.
 * @import {Dispute} from "./types.js"
 */

import { button, byId, element, say } from "../dom.js";
import { markedExcerpt } from "../sentence.js";
import { byPassage, groupOf, groupSizes, pile } from "./pile.js";
import { shortName, verdictText } from "./wording.js";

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
    /** @type {(labels: string[], between: string) => string} */
    const named = (labels, between) => labels.map((label) => shortName(first, label)).join(between);
    const gold = first.decision ? ` → ${named(first.decision.labels, " + ") || say("exclude")}` : "";
    const name = (byPassage ? `${first.occurrence.lemma} ` : "") + (named(shared, " · ") || say("no-label")) + gold;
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
    element("p", "serif", last.length > 1 ? say("items", { count: last.length }) : markedExcerpt(last[0].occurrence)),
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
  const text = failure ? `${failure.message} ${failure.temporary ? say("failed-text") : ""}` : say(disputes.length ? "done-text" : "empty-text", counts);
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
