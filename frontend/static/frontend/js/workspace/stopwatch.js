/**
 * The time spent on each sentence that no label has yet told of, over every visit since the page
 * was loaded. It stands still while the tab is hidden.
 */

const LONGEST_MS = 2 ** 31 - 1;

/** By assignment id. @type {Map<number | undefined, number>} */
const untold = new Map();
/** @type {number | undefined} */
let onScreen;
let since = performance.now();
let running = !document.hidden;

/** @param {number | undefined} id the assignment now on screen, if there is one */
export function timeAssignment(id) {
  untold.set(onScreen, millisecondsSpent());
  [onScreen, since] = [id, performance.now()];
}

/** The time so far has gone with a label. */
export function restartStopwatch() {
  untold.delete(onScreen);
  since = performance.now();
}

export function millisecondsSpent() {
  const latest = running ? performance.now() - since : 0;
  return Math.min(Math.round((untold.get(onScreen) ?? 0) + latest), LONGEST_MS);
}

document.addEventListener("visibilitychange", () => {
  timeAssignment(onScreen);
  running = !document.hidden;
});
