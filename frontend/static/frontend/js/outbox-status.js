/**
 * Says what has become of the person's answers, in the markup of includes/outbox.html.
 * @import {Write} from "./outbox.js"
 */

import { byId, element, say } from "./dom.js";
import { outbox } from "./outbox.js";

const STATES = /** @type {const} */ (["refused", "uncounted", "pending"]);

const failing = () => outbox.writes("pending").filter((write) => write.failing);
const resendable = () => outbox.writes("refused").filter((write) => !write.stale);

/**
 * @param {string | undefined} href
 * @param {string} name of its text
 */
function linkTo(href, name) {
  return href ? [" ", Object.assign(element("a", "", say(name)), { href })] : [];
}

/** @param {Write} write */
function writeRow({ summary, said, refusal, stale, link }) {
  const answer = said ? [" → ", element("b", "", said)] : [];
  const cause = refusal ? [" · ", refusal] : [];
  const onward = linkTo(stale ? link : undefined, "outbox-look-again");
  return element("li", "", element("q", "", summary), ...answer, ...cause, ...onward);
}

/** One row for each cause. @param {Write[]} writes */
function causeRows(writes) {
  /** @param {Write} write */
  const causeOf = ({ uncounted, link }) => `${uncounted} ${link}`;
  return [...new Map(writes.map((write) => [causeOf(write), write]))].map(([cause, write]) => {
    const count = writes.filter((other) => causeOf(other) === cause).length;
    const text = `${say(`outbox-${write.uncounted}`)} (${count})`;
    return element("li", "", text, ...linkTo(write.link, "outbox-see"));
  });
}

/**
 * @param {string} id
 * @param {HTMLElement[]} rows
 */
function showList(id, rows) {
  const list = byId(id);
  list.closest("div")?.toggleAttribute("hidden", !rows.length);
  // An alert that is drawn again is read out again.
  if (list.textContent !== rows.map((row) => row.textContent).join("")) list.replaceChildren(...rows);
}

function render() {
  const [refused, uncounted, pending] = STATES.map((state) => outbox.writes(state));
  const counts = { refused: refused.length, uncounted: uncounted.length, pending: pending.length };
  const present = STATES.filter((state) => counts[state]);
  const parts = present.map((state) => say(`outbox-${state}`, { count: counts[state] }));
  byId("outbox-status").dataset.state = present[0] ?? "saved";
  byId("outbox-status").textContent = parts.join(" · ") || say("outbox-saved");
  byId("outbox-network").hidden = outbox.obstacle !== "network" || Boolean(outbox.notice);
  byId("outbox-notice").hidden = !outbox.notice || !pending.length;
  if (byId("outbox-notice").textContent !== outbox.notice) byId("outbox-notice").textContent = outbox.notice;
  byId("outbox-login").hidden = outbox.obstacle !== "login";
  byId("outbox-retry").hidden = refused.every((write) => write.stale);
  showList("outbox-refusals", refused.map(writeRow));
  showList("outbox-failures", pending.filter((write) => write.failing).map(writeRow));
  showList("outbox-causes", causeRows(uncounted));
}

/** @param {Write[]} writes */
function discard(writes) {
  if (confirm(say("outbox-confirm"))) outbox.discard(writes);
}

byId("outbox-retry").addEventListener("click", () => outbox.resend(resendable()));
byId("outbox-discard").addEventListener("click", () => discard(outbox.writes("refused")));
byId("outbox-give-up").addEventListener("click", () => discard(failing()));
byId("outbox-dismiss").addEventListener("click", () => outbox.discard(outbox.writes("uncounted")));
outbox.addEventListener("change", render);
render();
