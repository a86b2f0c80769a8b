/**
 * A group's sentences in place of the single one, each with a box to leave it out.
 * @import {Dispute} from "./types.js"
 */

import { byId, element } from "../dom.js";
import { markedText } from "../sentence.js";
import { remarks } from "./contenders.js";
import { standingText } from "./wording.js";

const list = byId("group-items");

/** @type {Dispute[]} */
let listed = [];

const boxes = () => [...list.querySelectorAll("input")];

/** @param {Dispute[]} disputes none, to put the list away */
export function listGroup(disputes) {
  listed = disputes;
  const rows = disputes.map((dispute) => {
    const { occurrence, labels } = dispute;
    const box = Object.assign(element("input"), { type: "checkbox", checked: true });
    const standing = element("span", "group-standing", standingText(dispute));
    const text = element("span", "", ...markedText(occurrence), standing, ...labels.flatMap(remarks));
    return element("li", "", element("label", "", box, text));
  });
  list.replaceChildren(...rows);
  list.hidden = !rows.length;
  boxes()[0]?.focus();
}

export function ticked() {
  return boxes().flatMap((box, place) => (box.checked ? [listed[place]] : []));
}

list.addEventListener("keydown", (event) => {
  const step = event.key === "ArrowDown" ? 1 : event.key === "ArrowUp" ? -1 : 0;
  if (!step) return;
  event.preventDefault();
  boxes()[boxes().findIndex((box) => box === event.target) + step]?.focus();
});
