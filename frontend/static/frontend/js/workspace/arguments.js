/**
 * The target's arguments, underlined on request. Highlights are painted over the text and add no
 * node to it, so nothing moves, and a screen reader does not read the sentence again.
 * @import {Assignment} from "./types.js"
 *
 * @typedef {{role: string, function: string, head: string, spans: [number, number][]}} Argument
 * @typedef {{state: string, arguments: Argument[]}} Parse
 */

import { account } from "../api.js";
import { byId, element, say } from "../dom.js";
import { rangeOf } from "../ranges.js";
import { ask, campaign } from "./campaign.js";
import { queue } from "./queue.js";

const SWITCH = `polyseme.arguments.${account}`;
const ROLES = ["subject", "object", "complement"];
const BATCH = 40;
// A request goes only when one of the next few items lacks its parse, and not at every key.
const SOON = 6;
const ASK_AGAIN_MS = 5_000;

const toggle = byId("show-arguments");
const legend = byId("arguments");
// A browser that has no highlights still has the legend.
const highlights = new Map((CSS.highlights ? ROLES : []).map((role) => [role, new Highlight()]));
/** By assignment. @type {Map<number, Parse>} */
const parses = new Map();
/** Asked for, and not to be asked for again now. @type {Set<number>} */
const asked = new Set();
/** @type {Assignment | undefined} */
let onScreen;

const isOn = () => toggle.ariaPressed === "true";

/** @param {Argument} argument */
function legendEntry({ role, function: slot, head }) {
  const [base, marker] = slot.split(/:(.*)/);
  const word = element("span", `argument-${role}`, head);
  word.lang = campaign.language;
  const name = role !== "complement" ? role : base === "refl" ? "reflexive" : "complement";
  return element("span", "", marker ?? say(`argument-${name}`), " ", word, " ");
}

/** @param {Parse} parse */
function legendOf({ state, arguments: found }) {
  return found.length ? found.map(legendEntry) : [say(`arguments-${state}`)];
}

function paint() {
  const parse = isOn() && onScreen ? parses.get(onScreen.id) : undefined;
  legend.replaceChildren(...(parse ? legendOf(parse) : []));
  for (const highlight of highlights.values()) highlight.clear();
  for (const { role, spans } of parse?.arguments ?? [])
    for (const span of spans) highlights.get(role)?.add(rangeOf(byId("sentence"), span));
}

async function fetchAhead() {
  if (!isOn()) return;
  const coming = [queue.revisited ?? [], queue.ahead].flat().map(({ id }) => id);
  if (coming.slice(0, SOON).every((id) => asked.has(id))) return;
  const ids = coming.filter((id) => !asked.has(id)).slice(0, BATCH);
  for (const id of ids) asked.add(id);
  const query = ids.map((id) => `assignment=${id}`).join("&");
  /** @type {(Parse & {id: number})[]} */
  const found = await ask("GET", `arguments/?${query}`).catch(() =>
    ids.map((id) => ({ id, state: "unreachable", arguments: [] })),
  );
  for (const parse of found) parses.set(parse.id, parse);
  if (onScreen && ids.includes(onScreen.id)) paint();
  const late = found.filter(({ state }) => ["waiting", "unreachable"].includes(state));
  if (late.length) setTimeout(() => askAgain(late), ASK_AGAIN_MS);
}

/** @param {{id: number}[]} assignments */
function askAgain(assignments) {
  for (const { id } of assignments) asked.delete(id);
  fetchAhead();
}

/**
 * Call it once the assignment's sentence is on screen.
 * @param {Assignment} assignment
 */
export function showArguments(assignment) {
  onScreen = assignment;
  if (isOn()) paint();
}

export function toggleArguments() {
  toggle.ariaPressed = String(!isOn());
  paint();
  // A manager may have named a pipeline in the meantime.
  askAgain([...parses].flatMap(([id, { state }]) => (state === "parsed" ? [] : [{ id }])));
  try {
    localStorage.setItem(SWITCH, isOn() ? "on" : "");
  } catch {
    // The storage is full, so the choice lasts only until a reload.
  }
}

for (const [role, highlight] of highlights) CSS.highlights.set(`argument-${role}`, highlight);
toggle.ariaPressed = String(Boolean(localStorage.getItem(SWITCH)));
queue.addEventListener("change", () => isOn() && setTimeout(fetchAhead));
