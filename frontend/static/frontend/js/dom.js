/** Finding and making elements. Text only ever enters the page as text nodes. */

/**
 * The element with this id, which the template must have.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`The page lacks #${id}`);
  return /** @type {T} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} className
 * @param {() => unknown} action
 * @param {(Node | string)[]} children
 */
export function button(className, action, ...children) {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", action);
  return made;
}

/** @param {string} id of a toggle button */
export function isPressed(id) {
  return byId(id).ariaPressed === "true";
}

/**
 * @param {string} id of a toggle button
 * @param {boolean} on
 */
export function press(id, on = !isPressed(id)) {
  byId(id).ariaPressed = String(on);
}

/** @type {Map<string, string>} */
const strings = new Map();
for (const template of document.querySelectorAll("template")) {
  for (const node of template.content.querySelectorAll("[data-string]")) {
    strings.set(node.getAttribute("data-string") ?? "", node.textContent?.trim() ?? "");
  }
}

/**
 * The translated text of a `data-string` element in a `<template>`, its `{names}` filled in.
 * @param {string} name
 * @param {Record<string, string | number>} values
 */
export function say(name, values = {}) {
  const text = strings.get(name);
  if (text === undefined) throw new Error(`The page lacks the string ${name}`);
  return text.replace(/\{(\w+)\}/g, (_, key) => String(values[key]));
}

/**
 * The value that Django's `json_script` put in the page.
 * @param {string} id
 */
export function pageData(id) {
  return JSON.parse(byId(id).textContent ?? "");
}
