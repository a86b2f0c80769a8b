/**
 * Saying that the target is part of an expression: picking one that fits, or marking its words.
 * @import {Extent, Sense} from "../types.js"
 * @import {Assignment} from "./types.js"
 *
 * @typedef {[number, number]} Span
 * @typedef {Extent & {senses: Sense[]}} Offer
 */

import { ApiError, request } from "../api.js";
import { button, byId, element, say } from "../dom.js";
import { piecesText } from "../sentence.js";
import { close } from "./dialogs.js";
import { learnExtent, sensesBeside } from "./extents.js";
import { queue } from "./queue.js";

const DIGITS = "123456789";

/** What was picked for the item on screen; no senses for the target alone. @type {{assignment: Assignment, senses?: Sense[]} | undefined} */
let picked;
/** Counts the requests, so that a slow reply is not shown for later marks. */
let asking = 0;

const dialog = () => byId("expression", HTMLDialogElement);
const wordButtons = () => [...byId("expression-words").querySelectorAll("button")];

/** @param {Assignment} assignment */
function expressionSenses(assignment) {
  return picked?.assignment === assignment ? picked.senses : sensesBeside(assignment.answer?.label);
}

/**
 * Name the expression that the item is read as, if any, and return what to put on screen.
 * @param {Assignment} assignment
 */
export function showExpression(assignment) {
  if (picked?.assignment !== assignment) picked = undefined;
  const all = expressionSenses(assignment);
  const extent = all?.[0].expression;
  const label = assignment.answer?.label ?? null;
  byId("read-as").hidden = !extent;
  if (!all || !extent) return { ...assignment, label };
  const occurrence = { ...assignment.occurrence, spans: extent.spans };
  byId("read-as-lemma").textContent = extent.lemma;
  byId("read-as-words").textContent = piecesText(occurrence);
  byId("read-as-unlisted").hidden = all.length > 1;
  const senses = all.slice(0, -1);
  return { ...assignment, occurrence, senses, label: label === all.at(-1)?.key ? "MISSING_SENSE" : label };
}

/**
 * What to send for an answer chosen on screen. It keeps the version of the senses that it came with.
 * @param {Assignment} assignment
 * @param {string} label
 */
export function asAnswered(assignment, label) {
  const missing = expressionSenses(assignment)?.at(-1);
  if (!missing || label === "OTHER_POS") return { label };
  return { label: label === "MISSING_SENSE" ? missing.key : label, senses_version: missing.version };
}

/**
 * @param {Assignment} assignment
 * @param {Offer} offer
 * @param {string} key
 * @param {(senses: Sense[]) => void} pick
 */
function offerRow({ occurrence }, { lemma, pos, spans, senses }, key, pick) {
  const words = element("span", "serif muted", piecesText({ ...occurrence, spans }));
  const name = element("span", "", element("kbd", "", key), " ", element("strong", "serif", lemma), " ", words);
  const glosses = senses.slice(0, -1).map(({ gloss }) => gloss);
  const about = element("span", "expression-glosses", `${pos} · ${glosses.join(" · ") || say("expression-unlisted")}`);
  const row = button("history-row", () => pick(senses), name, about);
  row.dataset.key = key;
  return element("li", "", row);
}

/**
 * @param {Assignment} assignment
 * @param {(senses: Sense[]) => void} pick
 * @param {Span[]} marked none, for those that fit round the target
 * @returns {Promise<Span[] | undefined>} the sentence's words
 */
async function listOffers(assignment, pick, marked = []) {
  const [mine, status] = [++asking, byId("expression-status")];
  byId("expression-rows").replaceChildren();
  status.textContent = say("loading-title");
  const query = marked.length ? `?spans=${marked.map((span) => span.join("-"))}` : "";
  try {
    /** @type {{words: Span[], expressions: Offer[]}} */
    const { words, expressions } = await request("GET", `assignments/${assignment.id}/expressions/${query}`);
    if (mine !== asking) return;
    const rows = expressions.map((offer, n) => offerRow(assignment, offer, DIGITS[n], pick));
    byId("expression-rows").replaceChildren(...rows);
    status.textContent = rows.length ? "" : say(marked.length ? "expression-unfit" : "expression-none");
    return words;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (mine === asking) status.textContent = error.temporary ? say("expression-failed") : error.message;
  }
}

/**
 * @param {Assignment} assignment
 * @param {Span[]} words
 * @param {(marked: Span[]) => void} changed is given none when the marks are the target's again
 */
function drawWords({ occurrence }, words, changed) {
  const points = [...occurrence.text];
  const own = words.map(([from, to]) => occurrence.spans.some(([start, end]) => from < end && start < to));
  const marks = [...own];
  const nodes = words.flatMap(([start, end], n) => {
    const toggle = () => {
      word.ariaPressed = String((marks[n] = !marks[n]));
      changed(marks.every((mark, at) => mark === own[at]) ? [] : words.filter((_, at) => marks[at]));
    };
    const word = button("", toggle, points.slice(start, end).join(""));
    Object.assign(word, { ariaPressed: String(own[n]), tabIndex: n === own.indexOf(true) ? 0 : -1 });
    return [points.slice(words[n - 1]?.[1] ?? 0, start).join(""), word];
  });
  byId("expression-words").replaceChildren(...nodes);
  wordButtons()[own.indexOf(true)]?.focus();
}

/**
 * @param {Assignment} assignment
 * @param {() => void} redraw
 */
export async function askForExpression(assignment, redraw) {
  /** @param {Sense[]} [senses] */
  const pick = (senses) => {
    if (senses) learnExtent(senses);
    picked = { assignment, senses };
    close(dialog());
    redraw();
    queue.hearOfSenses(senses?.[0].version);
  };
  byId("expression-alone").onclick = () => pick();
  byId("expression-words").replaceChildren(assignment.occurrence.text);
  dialog().showModal();
  const words = await listOffers(assignment, pick);
  if (words && dialog().open) drawWords(assignment, words, (marked) => listOffers(assignment, pick, marked));
}

dialog().addEventListener("keydown", (event) => {
  const words = wordButtons();
  const place = words.findIndex((word) => word === document.activeElement);
  const first = byId("expression-rows").querySelector("button");
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step) (words[place + step] ?? words.find((word) => !word.tabIndex))?.focus();
  else if (place >= 0 && event.key === "ArrowDown") first?.focus();
  else if (place >= 0 && event.key === "Enter") first?.click();
  else return;
  event.preventDefault();
});
