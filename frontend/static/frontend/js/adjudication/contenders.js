/**
 * The labels in dispute, side by side, each with what its annotators said.
 * @import {Dispute, Evidence, Vote} from "./types.js"
 */

import { byId, element, say } from "../dom.js";
import { senseKeys } from "../keys.js";
import { fixedAnswers, senseText } from "../senses.js";
import { markedAround, markedText, piecesText } from "../sentence.js";

const PRECEDENT_WORDS = 9;
const percent = new Intl.NumberFormat(document.documentElement.lang, { style: "percent" });

/** @param {Vote} vote */
export function remarks({ annotator, comment, proposed_gloss }) {
  const said = [comment, proposed_gloss && `${proposed_gloss} (${say("proposed")})`].filter(Boolean);
  return said.map((text) => element("span", "remark", annotator ? `${text} — ${annotator}` : text));
}

/**
 * @param {Vote[]} votes
 * @param {number} total
 */
function tags(votes, total) {
  const unsure = votes.filter((vote) => vote.unsure).length;
  const doubts = unsure > 1 ? `${say("unsure")} × ${unsure}` : say("unsure");
  return [
    element("span", "tag accent", say("share", { count: votes.length, total })),
    ...votes.flatMap(({ annotator }) => (annotator ? [element("span", "tag", annotator)] : [])),
    ...(unsure ? [element("span", "tag warning", doubts)] : []),
  ];
}

/**
 * @param {Dispute} dispute
 * @param {string} label
 */
function heading({ senses }, label) {
  const place = senses.findIndex(({ key }) => key === label);
  const key = fixedAnswers.get(label)?.key ?? senseKeys(senses)[place] ?? "";
  const name = fixedAnswers.get(label)?.name ?? label;
  const text = place < 0 ? element("span", "sense-gloss", name) : senseText(senses[place], key);
  const choice = element("button", "sense", key ? element("kbd", "", key) : element("span"), text);
  choice.type = "button";
  choice.dataset.label = label;
  return choice;
}

/**
 * The target's words, as this label has them.
 * @param {Dispute} dispute
 * @param {string} label
 */
function spansOf({ senses, occurrence }, label) {
  return senses.find(({ key }) => key === label)?.expression?.spans ?? occurrence.spans;
}

/**
 * The words that all contenders mark, or the target as it was drawn if they differ.
 * @param {Dispute} dispute
 */
export function agreedSpans(dispute) {
  const [first, ...others] = dispute.contenders.map((label) => spansOf(dispute, label));
  return first && others.every((spans) => String(spans) === String(first)) ? first : dispute.occurrence.spans;
}

/**
 * @param {Dispute} dispute
 * @param {Dispute[]} counted the items whose labels are counted: this one, or its group
 * @param {{label: string, probability: number}} [guess]
 */
export function showContenders(dispute, counted, guess) {
  const all = counted.flatMap(({ labels }) => labels);
  const cards = dispute.contenders.map((label) => {
    const votes = all.filter((vote) => vote.label === label);
    const alone = counted.length === 1;
    const marks = tags(alone ? votes : votes.map((vote) => ({ ...vote, annotator: null })), all.length);
    if (guess?.label === label) {
      marks.push(element("span", "tag", say("estimate", { probability: percent.format(guess.probability) })));
    }
    if (alone && dispute.senses.some(({ expression }) => expression)) {
      const words = element("mark", "serif", piecesText({ ...dispute.occurrence, spans: spansOf(dispute, label) }));
      marks.unshift(Object.assign(words, { lang: byId("stage").lang }));
    }
    const details = element("div", "", element("p", "row", ...marks), ...(alone ? votes.flatMap(remarks) : []));
    return element("div", "contender", heading(dispute, label), details);
  });
  byId("contenders").replaceChildren(...cards);
}

/**
 * The words round the target; the whole sentence is its tooltip.
 * @param {Evidence["precedents"][string][number]} occurrence
 */
function precedentLine(occurrence) {
  const nodes = markedAround(occurrence, "b").flat();
  const [before, after] = [String(nodes[0]).split(" "), String(nodes.at(-1)).split(" ")];
  const head = (before.length > PRECEDENT_WORDS ? "… " : "") + before.slice(-PRECEDENT_WORDS).join(" ");
  const tail = after.slice(0, PRECEDENT_WORDS).join(" ") + (after.length > PRECEDENT_WORDS ? " …" : "");
  return Object.assign(element("p", "precedent", head, ...nodes.slice(1, -1), tail), { title: occurrence.text });
}

/**
 * Under each contender, the sentences decided that way or, for want of any, the sense's example.
 * @param {Dispute} dispute
 * @param {Evidence} evidence
 */
export function showPrecedents(dispute, evidence) {
  const language = byId("stage").lang;
  dispute.contenders.forEach((label, place) => {
    const decided = evidence.precedents[label] ?? [];
    const examples = dispute.senses.find(({ key }) => key === label)?.examples.slice(0, 1) ?? [];
    const lines = decided.length
      ? decided.map(precedentLine)
      : examples.map((example) => element("p", "precedent muted", element("i", "", ...markedText(example, "b"))));
    for (const line of lines) line.lang = language;
    const title = decided.length ? [element("p", "caption", say("precedents"))] : [];
    byId("contenders").children[place].lastElementChild?.append(...title, ...lines);
  });
}
