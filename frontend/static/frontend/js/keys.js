/**
 * The keyboard. A key clicks the element that names it in `data-key`, so that whatever a key
 * does can also be done by touch.
 *
 * Digits are senses 1 to 10. The letters of TENS, then a digit, are senses 11 to 60; no other
 * shortcut may use a digit or one of those letters.
 */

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
  ten = senses.length ? letter : "";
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

export function listenToKeys() {
  document.addEventListener("keydown", press);
  document.addEventListener("pointerdown", () => setTen(""));
}
