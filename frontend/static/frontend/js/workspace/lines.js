/**
 * The lines of a concordance: their order, their groups and their markup.
 * @import {Assignment} from "./types.js"
 */

import { element, say } from "../dom.js";
import { fixedAnswers } from "../senses.js";
import { markedAround, splitAtTarget } from "../sentence.js";
import { labelText, remarksOn, stateTags, tagText } from "./answers.js";
import { campaign } from "./campaign.js";
import { expressionNamed } from "./extents.js";

const collator = new Intl.Collator(undefined, { sensitivity: "accent", numeric: true });

/** @param {string} text */
function words(text) {
  return text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/**
 * Context is compared word by word outwards from the target, so the left one is read backwards.
 * @type {Record<string, (parts: string[]) => string[]>}
 */
const SORT_KEYS = {
  left: ([left]) => words(left).reverse(),
  right: ([, , right]) => words(right),
  form: ([, target, right]) => [target, ...words(right)],
};

/**
 * @param {Assignment[]} assignments
 * @param {string} order a name of SORT_KEYS, or "recent"
 */
export function sorted(assignments, order) {
  if (order === "recent") {
    return [...assignments].sort((a, b) => (b.answer?.sequence ?? 0) - (a.answer?.sequence ?? 0));
  }
  return assignments
    .map((assignment) => ({
      assignment,
      key: SORT_KEYS[order](splitAtTarget(assignment.occurrence)).join(" "),
    }))
    .sort((a, b) => collator.compare(a.key, b.key))
    .map(({ assignment }) => assignment);
}

/**
 * By label, in the dictionary's order, with the unlabelled last; in an audit, by tag first.
 * @param {Assignment[]} assignments
 */
export function groups(assignments) {
  const order = [...(assignments[0]?.senses ?? []).map(({ key }) => key), ...fixedAnswers.keys()];
  /** @param {string | null | undefined} key */
  const place = (key) => (key && order.includes(key) ? order.indexOf(key) : order.length);
  /** @type {Map<number, Assignment[]>} */
  const byPlace = new Map();
  for (const assignment of assignments) {
    const { occurrence, answer } = assignment;
    const at = place(occurrence.tag) * (order.length + 1) + place(answer?.label);
    if (!byPlace.has(at)) byPlace.set(at, []);
    byPlace.get(at)?.push(assignment);
  }
  return [...byPlace].sort(([a], [b]) => a - b).map(([, group]) => group);
}

/** @param {boolean} enabled */
function checkbox(enabled) {
  return Object.assign(element("input"), { type: "checkbox", disabled: !enabled });
}

/** @param {Assignment} assignment */
function badge({ answer, occurrence, senses }) {
  const short = [occurrence.tag, answer?.label]
    .flatMap((label) => (label ? (senses.find(({ key }) => key === label)?.number ?? (expressionNamed(label) ? "+" : label[0])) : []))
    .join(" ");
  if (!short) return element("span");
  return answer?.unsure ? element("span", "tag warning", `${short} ?`) : element("span", "tag", short);
}

/**
 * @param {Assignment} assignment
 * @param {boolean} enabled
 */
export function line(assignment, enabled) {
  const [left, right] = markedAround(assignment.occurrence);
  const box = checkbox(enabled);
  box.dataset.id = String(assignment.id);
  const before = element("span", "kwic-left", element("span", "", ...left));
  const after = element("span", "kwic-right", ...right);
  before.lang = after.lang = campaign.language;
  const row = element("label", "kwic-line", box, before, after, badge(assignment));
  row.title = assignment.occurrence.text;
  const [tags, remarks] = [stateTags(assignment), remarksOn(assignment)];
  if (tags.length || remarks) row.append(element("span", "kwic-remark", ...tags, remarks));
  return row;
}

/**
 * @param {Assignment[]} group
 * @param {boolean} enabled
 */
export function groupHeading(group, enabled) {
  const [first] = group;
  const box = checkbox(enabled);
  box.ariaLabel = say("select-group");
  const title = first.answer ? labelText(first, first.answer.label) : say("unlabelled");
  const count = element("span", "muted", String(group.length));
  return element("div", "kwic-heading", box, element("h2", "", title, ...tagText(first)), count);
}
