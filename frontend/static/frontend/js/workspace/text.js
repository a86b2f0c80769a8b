/**
 * A passage on the page: its sentences, its targets, and the annotator's answers under them.
 * @import {Assignment, Target, Text} from "./types.js"
 */

import { byId, element } from "../dom.js";
import { fixedAnswers } from "../senses.js";
import { markedText } from "../sentence.js";

// As shares of the pane's height. The text stays still until the word leaves this band.
const [HIGHEST, LOWEST, RESTING] = [0.08, 0.75, 0.25];
const TAG = /^\D{1,16}$/;

/** A word that is also part of an expression has several targets, the shortest first. @type {Map<HTMLElement, Target[]>} */
let marks = new Map();

const pane = () => byId("text");
/** @param {Target} target */
const lengthOf = ({ occurrence }) => occurrence.spans.reduce((sum, [start, end]) => sum + end - start, 0);

/**
 * @param {string} text
 * @param {Target[]} targets
 */
function sentenceNode(text, targets) {
  const points = [...text];
  const cuts = [...new Set([0, ...targets.flatMap(({ occurrence }) => occurrence.spans.flat()), points.length])];
  const pieces = cuts.sort((a, b) => a - b).slice(1).map((to, n) => {
    const words = points.slice(cuts[n], to).join("");
    const over = targets.filter(({ occurrence }) => occurrence.spans.some(([start, end]) => start < to && to <= end));
    if (!over.length) return words;
    const mark = element("mark", "", words);
    marks.set(mark, over.sort((a, b) => lengthOf(a) - lengthOf(b)));
    return mark;
  });
  return element("p", "", ...pieces);
}

/** @param {Text} text */
export function drawText({ sentences, targets }) {
  marks = new Map();
  pane().replaceChildren(
    ...sentences.map((sentence, n) => sentenceNode(sentence, targets.filter((target) => target.sentence === n))),
  );
}

/**
 * The sentence alone, until its passage has come.
 * @param {Assignment} assignment
 */
export function drawSentence({ occurrence }) {
  marks = new Map();
  pane().replaceChildren(element("p", "", ...markedText(occurrence)));
  for (const mark of pane().querySelectorAll("mark")) mark.ariaCurrent = "true";
}

/** @param {EventTarget | null} node */
export function targetsAt(node) {
  return marks.get(/** @type {HTMLElement} */ (node)) ?? [];
}

/**
 * What fits under a word: a sense's number, or a tag's name.
 * @param {Assignment | undefined} assignment
 */
function shortAnswer(assignment) {
  const { answer, senses = [], skipped, flag } = assignment ?? {};
  if (!answer) return flag ? "!" : skipped ? "–" : "";
  const sense = senses.find(({ key }) => key === answer.label);
  const name = sense ? (TAG.test(sense.key) ? sense.key : sense.number) : (fixedAnswers.get(answer.label)?.key ?? "+");
  return name + (answer.unsure ? "?" : "") + (flag ? "!" : "");
}

/**
 * Only what has changed is touched, so a key restyles two words and lays out none.
 * @param {HTMLElement} mark
 * @param {string} name
 * @param {string} value
 */
function set(mark, name, value) {
  if ((mark.getAttribute(name) ?? "") === value) return;
  if (value) mark.setAttribute(name, value);
  else mark.removeAttribute(name);
}

/**
 * @param {Map<string, Assignment>} own by occurrence
 * @param {Assignment} current
 */
export function markAnswers(own, current) {
  for (const [mark, targets] of marks) {
    const mine = targets.flatMap(({ occurrence }) => own.get(occurrence.id) ?? []);
    const automatic = targets.some((target) => target.automatic);
    const waits = mine.some(({ answer, skipped }) => !answer && !skipped);
    set(mark, "class", waits ? "waiting" : mine.length ? "answered" : automatic ? "automatic" : "");
    set(mark, "data-answer", mine.map(shortAnswer).filter(Boolean).join(" "));
    set(mark, "aria-current", mine.includes(current) ? "true" : "");
  }
}

/** @param {ScrollBehavior} behavior */
export function keepInView(behavior = "auto") {
  // Measuring now would lay the page out once more than the frame does.
  requestAnimationFrame(() => {
    const box = pane();
    const mark = box.querySelector("[aria-current]");
    if (!(mark instanceof HTMLElement) || !box.clientHeight) return;
    const place = (mark.getBoundingClientRect().top - box.getBoundingClientRect().top) / box.clientHeight;
    if (place < HIGHEST || place > LOWEST) box.scrollBy({ top: (place - RESTING) * box.clientHeight, behavior });
  });
}
