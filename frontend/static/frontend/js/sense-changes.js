/**
 * Stops the keys when a lemma's senses are no longer those last shown in this tab, and says what
 * has changed, in the markup of includes/sense_changes.html.
 * @import {Sense} from "./types.js"
 *
 * @typedef {{key: string, gloss: string}} Offer a sense, and the key that chooses it
 */

import { byId, element, say } from "./dom.js";
import { Kept } from "./kept.js";
import { senseKeys } from "./keys.js";

/** By lemma or tagset. @type {Kept<Offer[]>} */
const lastShown = new Kept("senses", sessionStorage);
const dialog = byId("sense-changes", HTMLDialogElement);

/**
 * @param {Sense[]} senses
 * @returns {Offer[]}
 */
function offers(senses) {
  const keys = senseKeys(senses);
  return senses.map(({ gloss, number }, place) => ({ key: keys[place] || number, gloss }));
}

/**
 * @param {Offer} offer
 * @param {string} change
 */
function row({ key, gloss }, change) {
  return element("li", "", element("kbd", "", key), element("span", "", gloss), element("span", "tag", change));
}

/**
 * Senses go by their glosses, which is how their reader tells them apart.
 * @param {Offer[]} before
 * @param {Offer[]} now
 */
function changeRows(before, now) {
  const gone = before.filter(({ gloss }) => !now.some((offer) => offer.gloss === gloss));
  const goneRows = gone.map((offer) => row(offer, say("sense-gone")));
  for (const goneRow of goneRows) goneRow.className = "sense-gone";
  const nowRows = now.flatMap((offer) => {
    const earlier = before.filter(({ gloss }) => gloss === offer.gloss);
    if (earlier.some(({ key }) => key === offer.key)) return [];
    return row(offer, earlier.length ? say("sense-moved", earlier[0]) : say("sense-new"));
  });
  return [...goneRows, ...nowRows];
}

/**
 * Call it whenever senses are put on screen.
 * @param {number} lemma
 * @param {Sense[]} senses
 */
export function noticeChanges(lemma, senses) {
  const list = senses[0]?.tagset || lemma;
  const [before, now] = [lastShown.get(list), offers(senses)];
  if (!before) return lastShown.set(list, now);
  const rows = changeRows(before, now);
  if (!rows.length) return;
  byId("sense-changes-list").replaceChildren(...rows);
  dialog.onsubmit = () => lastShown.set(list, now);
  if (dialog.open) return;
  // A question that is open was asked about the old senses.
  for (const other of document.querySelectorAll("dialog")) other.close();
  dialog.showModal();
}
