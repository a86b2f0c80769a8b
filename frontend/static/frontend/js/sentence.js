/** @import {Passage} from "./types.js" */

import { element } from "./dom.js";

/**
 * A passage as nodes: each piece of its target in `<mark>`, its reflexive pronoun in `.reflexive`.
 * @param {Passage} passage
 * @param {"mark" | "b"} tag
 * @returns {(Node | string)[]}
 */
export function markedText({ text, start, end, spans, reflexive }, tag = "mark") {
  if (start === null || end === null) return [text];
  // A string is indexed by UTF-16 units; the array is indexed by code points, as offsets are.
  const points = [...text];
  const parts = (spans ?? [[start, end]]).map(([from, to]) => ({ from, to, node: /** @type {HTMLElement} */ (element(tag)) }));
  if (reflexive && parts.every(({ from, to }) => reflexive[1] <= from || reflexive[0] >= to)) {
    parts.push({ from: reflexive[0], to: reflexive[1], node: element("span", "reflexive") });
  }
  const nodes = [];
  let done = 0;
  for (const { from, to, node } of parts.sort((a, b) => a.from - b.from)) {
    node.append(points.slice(from, to).join(""));
    nodes.push(points.slice(done, from).join(""), node);
    done = to;
  }
  return [...nodes, points.slice(done).join("")];
}

/**
 * For a concordance: the nodes before the target's own piece, and those from that piece on.
 * @param {Passage & {start: number, end: number}} passage
 * @param {"mark" | "b"} tag
 */
export function markedAround(passage, tag = "mark") {
  const nodes = markedText({ ...passage, reflexive: null }, tag);
  const place = 1 + 2 * (passage.spans ?? []).filter(([, to]) => to <= passage.start).length;
  return [nodes.slice(0, place), nodes.slice(place)];
}

/**
 * The text before the target, the target, and the text after it.
 * @param {{text: string, start: number, end: number}} passage
 */
export function splitAtTarget({ text, start, end }) {
  const points = [...text];
  return [points.slice(0, start), points.slice(start, end), points.slice(end)].map((part) =>
    part.join(""),
  );
}

/** @param {{text: string, start: number, end: number}} passage */
function excerptParts(passage) {
  const [left, target, right] = splitAtTarget(passage);
  const [before, after] = [left.split(" "), right.split(" ")];
  const head = (before.length > 5 ? "… " : "") + before.slice(-5).join(" ");
  return [head, target, after.slice(0, 5).join(" ") + (after.length > 5 ? " …" : "")];
}

/**
 * A few words round the target, to name an occurrence in a list.
 * @param {{text: string, start: number, end: number}} passage
 */
export function excerpt(passage) {
  return excerptParts(passage).join("");
}

/**
 * The same words with the target in bold, since its neighbours may be targets too.
 * @param {{text: string, start: number, end: number}} passage
 */
export function markedExcerpt(passage) {
  const [head, target, tail] = excerptParts(passage);
  return element("span", "", head, element("b", "", target), tail);
}

/**
 * The target's own words, with a sign for each gap.
 * @param {{text: string, spans: [number, number][]}} passage
 */
export function piecesText({ text, spans }) {
  const points = [...text];
  return spans.map(([start, end]) => points.slice(start, end).join("")).join(" … ");
}
