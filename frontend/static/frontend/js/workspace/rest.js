/** What the page says when there is no sentence to show: done, reserved, paused or cut off. */

import { ApiError } from "../api.js";
import { byId, say } from "../dom.js";
import { outbox } from "../outbox.js";
import { ask } from "./campaign.js";
import { queue } from "./queue.js";

const LOOK_AGAIN_MS = 10_000;

let timer = 0;
let turn = 0;

/** @returns {Promise<{state: string, values?: Record<string, string | number>, skipped?: number}>} */
async function situation() {
  try {
    if (queue.failure) throw queue.failure;
    if (outbox.isSending) return { state: "sending" };
    const [progress, skips] = await Promise.all([ask("GET", "progress/"), ask("GET", "skips/")]);
    const onlySkips = progress.state === "done" && skips.count;
    const state = progress.state === "working" ? "loading" : onlySkips ? "skips" : progress.state;
    return { state, values: progress, skipped: skips.count };
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (error.status === 401) return { state: "login" };
    return error.temporary
      ? { state: "offline" }
      : { state: "refused", values: { reason: error.message } };
  }
}

/** @param {Awaited<ReturnType<typeof situation>>} now */
function render({ state, values, skipped = 0 }) {
  byId("rest").dataset.state = state;
  byId("rest-title").textContent = say(`${state}-title`);
  byId("rest-text").textContent = state === "loading" ? "" : say(`${state}-text`, values);
  byId("rest-review").hidden = !["done", "skips", "reserved", "paused", "closed"].includes(state);
  byId("take-back").hidden = !skipped || !["skips", "reserved"].includes(state);
  byId("take-back").textContent = say("take-back", { count: skipped });
}

export async function showRest() {
  const mine = ++turn;
  const now = await situation();
  if (mine !== turn || queue.current) return;
  render(now);
  clearTimeout(timer);
  if (now.state !== "closed")
    timer = setTimeout(() => queue.current || queue.claim(), LOOK_AGAIN_MS);
}

/** Forget what was last said, which will not hold when the work next runs out. */
export function leaveRest() {
  if (byId("rest").dataset.state !== "loading") render({ state: "loading" });
}

byId("take-back").addEventListener("click", async () => {
  // If it fails, so does the claim, and the page then says why.
  await ask("DELETE", "skips/").catch(() => null);
  queue.claim();
});
