/** @import {Passage} from "./types.js" */

import { element } from "./dom.js";

/**
 * A passage as nodes: its target in `<mark>`, its reflexive pronoun in `.reflexive`.
 * @param {Passage} passage
 * @param {"mark" | "b"} tag
 * @returns {(Node | string)[]}
 */
export function markedText({ text, start, end, reflexive }, tag = "mark") {
  if (start === null || end === null) return [text];
  // A string is indexed by UTF-16 units; the array is indexed by code points, as offsets are.
  const points = [...text];
  const spans = [{ from: start, to: end, node: /** @type {HTMLElement} */ (element(tag)) }];
  if (reflexive && (reflexive[1] <= start || reflexive[0] >= end)) {
    spans.push({ from: reflexive[0], to: reflexive[1], node: element("span", "reflexive") });
  }
  const nodes = [];
  let done = 0;
  for (const { from, to, node } of spans.sort((a, b) => a.from - b.from)) {
    node.append(points.slice(from, to).join(""));
    nodes.push(points.slice(done, from).join(""), node);
    done = to;
  }
  return [...nodes, points.slice(done).join("")];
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

/**
 * A few words round the target, to name an occurrence in a list.
 * @param {{text: string, start: number, end: number}} passage
 */
export function excerpt(passage) {
  const [left, target, right] = splitAtTarget(passage);
  const [before, after] = [left.split(" "), right.split(" ")];
  const head = (before.length > 5 ? "… " : "") + before.slice(-5).join(" ");
  return head + target + after.slice(0, 5).join(" ") + (after.length > 5 ? " …" : "");
}
