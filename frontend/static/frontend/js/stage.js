/**
 * The box that holds the sentence. It keeps its size and stays on screen, so the type gives way.
 * @import {Passage} from "./types.js"
 */

import { byId } from "./dom.js";
import { markedText } from "./sentence.js";

const SHRINK = 0.9;
const MARGIN_PX = 8;

const [stage, sentence] = [byId("stage"), byId("sentence")];

/** @param {Passage} passage */
export function showSentence(passage) {
  sentence.replaceChildren(...markedText(passage));
  frameSentence();
}

/** Call it when what is round the sentence has changed. */
export function frameSentence() {
  // Measuring now would lay the page out once more than the frame does.
  requestAnimationFrame(frame);
}

function frame() {
  if (!stage.clientHeight) return;
  const fits = shrinkToFit();
  stage.classList.toggle("stage-overflowing", !fits);
  if (fits) stage.scrollTop = sentence.offsetTop + (sentence.offsetHeight - stage.clientHeight) / 2;
  else showLinesRoundTarget();
  uncover();
}

/** @returns {boolean} false if the sentence is too long even in the body's type */
function shrinkToFit() {
  sentence.style.fontSize = sentence.style.lineHeight = "";
  const smallest = parseFloat(getComputedStyle(document.body).fontSize);
  let size = parseFloat(getComputedStyle(sentence).fontSize);
  while (sentence.offsetHeight > stage.clientHeight - MARGIN_PX) {
    if (size <= smallest) return false;
    size = Math.max(smallest, size * SHRINK);
    sentence.style.fontSize = `${size}px`;
  }
  return true;
}

/** Fill the stage with whole lines, the target's in the middle. */
function showLinesRoundTarget() {
  const lines = Math.floor(stage.clientHeight / parseFloat(getComputedStyle(sentence).lineHeight));
  const height = stage.clientHeight / Math.max(lines, 1);
  sentence.style.lineHeight = `${height}px`;
  const target = (sentence.querySelector("mark")?.offsetTop ?? 0) - sentence.offsetTop;
  const first = Math.max(0, Math.round(target / height) - Math.floor((lines - 1) / 2));
  stage.scrollTop = sentence.offsetTop + first * height;
}

/** In a small window, scroll the page's header away rather than let a bar or a question cover it. */
function uncover() {
  const covers = document.querySelectorAll(".work-foot, .outbox-alerts, .beside-sentence[open]");
  const floor = Math.min(...[...covers].map((cover) => cover.getBoundingClientRect().top));
  const { top, bottom } = stage.getBoundingClientRect();
  if (bottom > floor) scrollBy(0, Math.min(top, bottom - floor + MARGIN_PX));
}

const sizes = new ResizeObserver(frameSentence);
for (const box of [stage, ...document.querySelectorAll(".outbox-alerts, .beside-sentence")]) sizes.observe(box);
addEventListener("resize", frameSentence);
