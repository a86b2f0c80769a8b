/**
 * What the server knows round an item: precedents, neighbouring sentences and history.
 * @import {Act, Dispute, Evidence} from "./types.js"
 */

import { request } from "../api.js";
import { byId, element, say } from "../dom.js";

const time = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });

/** By item and state. @type {Map<string, Promise<Evidence | undefined>>} */
const fetched = new Map();

/**
 * Fetched once. A failure gives undefined, and is tried again the next time.
 * @param {Dispute} dispute
 */
export function evidenceFor({ id, item_version }, again = false) {
  const key = `${id} ${item_version}`;
  const known = again ? undefined : fetched.get(key);
  const promise = known ?? request("GET", `items/${id}/evidence/`).catch(() => void fetched.delete(key));
  fetched.set(key, promise);
  return /** @type {Promise<Evidence | undefined>} */ (promise);
}

/** @param {Evidence | undefined} evidence */
export function showNeighbours(evidence) {
  byId("before").textContent = evidence?.before.join(" ") ?? "";
  byId("after").textContent = evidence?.after.join(" ") ?? say("unreachable");
  if (evidence && !evidence.before.length && !evidence.after.length) byId("after").append(say("no-neighbours"));
}

/** @param {Act} act */
function actItem({ at, who, what, answers, note }) {
  const when = [time.format(new Date(at)), who].filter(Boolean).join(" · ");
  return element(
    "li",
    "",
    element("p", "muted small", when),
    element("p", "", element("strong", "", what), " ", answers.join(" + ")),
    ...(note ? [element("p", "remark", note)] : []),
  );
}

/** @param {Dispute} dispute */
export async function showHistory(dispute) {
  byId("acts").replaceChildren();
  byId("history", HTMLDialogElement).showModal();
  const acts = (await evidenceFor(dispute, true))?.history.map(actItem);
  const none = element("li", "muted", say(acts ? "no-history" : "unreachable"));
  byId("acts").replaceChildren(...(acts?.length ? acts : [none]));
}
