/**
 * When a lemma ends, a word about the items that the annotator skipped in it.
 * @import {Lemma} from "./types.js"
 */

import { byId, say } from "../dom.js";
import { outbox } from "../outbox.js";
import { ask, campaign } from "./campaign.js";
import { mayHaveSkips } from "./entry.js";
import { queue } from "./queue.js";

const button = byId("lemma-take-back");

/**
 * The lemma before the one in hand.
 * @type {{lemma: Lemma, asked: boolean, count: number} | undefined}
 */
let ended;

/** @param {string} text */
function show(text) {
  byId("lemma-skipped").hidden = !text;
  byId("lemma-skipped-text").textContent = text;
  button.hidden = !ended?.count;
}

function lemmaBehind() {
  // In a passage, a skipped word stays in view.
  const [front] = campaign.byText ? [] : queue.ahead;
  return front && queue.trail.findLast(({ lemma }) => lemma.id !== front.lemma.id)?.lemma;
}

async function update() {
  const lemma = lemmaBehind();
  if (lemma?.id !== ended?.lemma.id) {
    ended = lemma && { lemma, asked: false, count: 0 };
    show("");
  }
  const mine = ended;
  // The server knows the skips of earlier visits too, and the last ones once they have arrived.
  if (!mine || mine.asked || outbox.isSending) return;
  mine.asked = true;
  if (!mayHaveSkips(mine.lemma, queue.trail)) return;
  const skips = await ask("GET", `skips/?lemma=${mine.lemma.id}`).catch(() => null);
  mine.count = skips?.count ?? 0;
  if (mine === ended && mine.count)
    show(say("lemma-skipped", { lemma: mine.lemma.name, count: mine.count }));
}

export async function takeBackSkipped() {
  const mine = ended;
  if (!mine?.count) return;
  try {
    await ask("DELETE", `skips/?lemma=${mine.lemma.id}`);
  } catch {
    return show(say("lemma-skipped-failed", { lemma: mine.lemma.name }));
  }
  const { lemma, count } = mine;
  mine.count = 0;
  show("");
  const areBack = await queue.returnTo(lemma, count);
  if (!areBack && !queue.failure) show(say("lemma-skipped-gone", { lemma: lemma.name }));
}

queue.addEventListener("change", () => setTimeout(update));
outbox.addEventListener("change", () => ended && !ended.asked && update());
