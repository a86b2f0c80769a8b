/**
 * The keyboard. A key clicks the element that names it in `data-key`, so that whatever a key
 * does can also be done by touch.
 *
 * Digits are senses 1 to 10. The letters of TENS, then a digit, are senses 11 to 60; no other
 * shortcut may use a digit or one of those letters.
 */

import { reach } from "./api.js";
import { byId } from "./dom.js";

const DIGITS = [..."1234567890"];
const TENS = [..."ABCDE"];
const SENSE_KEYS = ["", ...TENS].flatMap((ten) => DIGITS.map((digit) => ten + digit));
const SWITCHED_OFF = "polyseme.keys-off";

/**
 * The key of each sense: that of its number where possible, so that `2` is sense 2 even after a
 * `1a`. Senses past the sixtieth get "", and are reached by the filter.
 * @param {{number: string}[]} senses
 */
export function senseKeys(senses) {
  const free = new Set(SENSE_KEYS.slice(0, Math.max(senses.length, DIGITS.length)));
  /** @param {string | undefined} key */
  const take = (key) => (key && free.delete(key) ? key : "");
  return senses
    .map((sense) => take(SENSE_KEYS[Number(sense.number) - 1]))
    .map((key) => key || take([...free][0]));
}

/**
 * Digits go by their place, since AZERTY's top row types `&é"'`; letters by what they type.
 * @param {KeyboardEvent} event
 */
function keyName(event) {
  if (event.altKey) return "";
  if (event.ctrlKey || event.metaKey) return event.key === "z" ? "Z" : "";
  if (event.key === "?" || event.key === "/") return event.key;
  const digit = event.code.match(/^(?:Digit|Numpad)(\d)$/);
  if (digit) return digit[1];
  if (/^[a-z]$/i.test(event.key)) return event.key.toUpperCase();
  // Greek or Cyrillic layouts have no Latin letter to go by.
  return /^\p{L}$/u.test(event.key) ? event.code.replace("Key", "") : event.key;
}

/**
 * @param {EventTarget | null} target
 * @param {string} name
 */
function keepsKey(target, name) {
  // A control that has just been hidden has the focus until the next frame.
  if (!(target instanceof Element) || target.closest("[hidden]")) return false;
  if (name === "Enter") return target.matches("a, button, summary, input, textarea, select");
  if (target.matches("[type=radio]")) return name.startsWith("Arrow");
  return target.matches("input:not([type=checkbox]), textarea, select");
}

/** @param {string} selector */
function available(selector) {
  const scope = document.querySelector("dialog[open]") ?? document;
  /** @type {NodeListOf<HTMLElement>} */
  const found = scope.querySelectorAll(selector);
  return [...found].filter((node) => !node.closest("[hidden], dialog:not([open]), :disabled"));
}

let ten = "";

/** @param {string} letter the first key of a two-key sense, or "" */
function setTen(letter) {
  if (!letter && !ten) return;
  for (const node of document.querySelectorAll(".armed")) node.classList.remove("armed");
  const senses = letter ? available(`[data-key^="${letter}"].sense`) : [];
  for (const node of senses) node.classList.add("armed");
  for (const end of [senses.at(-1), senses[0]]) end?.scrollIntoView({ block: "nearest" });
  // Even if no sense starts with it, or the digit that follows would choose another sense.
  ten = letter;
}

/** @param {KeyboardEvent} event */
function press(event) {
  if (event.defaultPrevented || event.isComposing || !event.key || event.key === "Shift") return;
  const name = keyName(event);
  if (!name || keepsKey(event.target, name)) return;
  if (name.length === 1 && name !== "?" && !shortcutsAreOn()) return;
  const chord = DIGITS.includes(name) ? ten + name : name;
  setTen(TENS.includes(name) ? name : "");
  const [target] = available(`[data-key~="${CSS.escape(chord)}"]`);
  if (!target) return;
  event.preventDefault();
  // A key held down would label sentences that nobody has read.
  if (event.repeat) return;
  if (target.matches("input:not([type=checkbox], [type=radio]), textarea")) target.focus();
  else target.click();
}

export function shortcutsAreOn() {
  return !localStorage.getItem(SWITCHED_OFF);
}

/**
 * Speech input sets off single-key shortcuts, so they can be switched off (WCAG 2.1.4).
 * @param {boolean} on
 */
export function switchShortcuts(on) {
  localStorage.setItem(SWITCHED_OFF, on ? "" : "yes");
}

/**
 * Shift and Enter still start a line.
 * @param {HTMLTextAreaElement} field
 * @param {(field: HTMLTextAreaElement) => void} action
 */
export function onEnter(field, action) {
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    action(field);
  });
}

/**
 * Enter or Esc leaves the field, so that the next key is a shortcut again.
 * @param {HTMLTextAreaElement} field
 */
export function leaveOnEnter(field) {
  onEnter(field, () => field.blur());
  field.addEventListener("keydown", (event) => event.key === "Escape" && !event.isComposing && field.blur());
}

/** @param {MouseEvent} event */
function steadyClick(event) {
  const button = /** @type {Element} */ (event.target).closest("button");
  if (!button || !event.detail) return;
  // Focus left behind by the mouse would take the next Enter, and look like a choice.
  button.blur();
  if (event.detail === 1) return;
  // The second click of a double click would act on the next sentence.
  event.preventDefault();
  event.stopPropagation();
}

/**
 * Without a server, a link would trade the loaded sentences for the browser's error page.
 * @param {MouseEvent} event
 */
async function leaveIfReachable(event) {
  const link = /** @type {Element} */ (event.target).closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (link.origin !== location.origin || link.target) return;
  event.preventDefault();
  const response = await reach("/healthz", { cache: "no-store" }).catch(() => null);
  if (response && response.status < 500) location.assign(link.href);
  else byId("outbox-stay").hidden = false;
}

export function listenToKeys() {
  document.addEventListener("keydown", press);
  document.addEventListener("pointerdown", () => setTen(""));
  byId("main").addEventListener("click", steadyClick, { capture: true });
  byId("main").addEventListener("click", leaveIfReachable);
  for (const type of ["keydown", "pointerdown"])
    document.addEventListener(type, () => (byId("outbox-stay").hidden = true), { capture: true });
}
