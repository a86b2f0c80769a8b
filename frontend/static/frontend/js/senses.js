/**
 * The answers on offer, in the markup of includes/senses.html.
 * @import {Sense} from "./types.js"
 */

import { byId, element, say } from "./dom.js";
import { senseKeys } from "./keys.js";
import { markedText } from "./sentence.js";

const RELATED_WORDS = 4;

/** The answers that are not senses, by label, as the page's markup offers them. */
export const fixedAnswers = new Map(
  [...document.querySelectorAll("#answers [data-label]")].map((choice) => [
    choice.getAttribute("data-label") ?? "",
    {
      key: choice.getAttribute("data-key") ?? "",
      name: choice.querySelector(".sense-text")?.textContent ?? "",
    },
  ]),
);

/** @param {string} text */
function fold(text) {
  const bare = text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  return bare.replaceAll("’", "'").replaceAll("œ", "oe").replaceAll("æ", "ae");
}

/**
 * Those of the item's lemma, less those of any expression round its target.
 * @param {Sense[]} senses
 */
export const ownSenses = (senses) => senses.filter(({ expression }) => !expression);

/**
 * Whether two lists offer the same, though a revision of another lemma came between them.
 * @param {Sense[][]} lists
 */
export function sameSenses(...lists) {
  const [one, other] = lists.map((list) => JSON.stringify(ownSenses(list).map(({ version, entry, ...sense }) => sense)));
  return one === other;
}

/**
 * A sense's tags and gloss, after its number if the key cap does not already show that.
 * @param {Sense} sense
 * @param {string} key
 */
export function senseText(sense, key = "") {
  const tags = sense.tags.filter((tag) => !(sense.pronominal && fold(tag) === "pronominal"));
  const parts = [
    ...(sense.expression ? [element("strong", "sense-expression", sense.expression.lemma)] : []),
    ...(sense.number === key ? [] : [element("span", "sense-number", sense.number)]),
    ...(sense.pronominal ? [element("span", "sense-pronominal", say("pronominal"))] : []),
    ...tags.map((tag) => element("span", "sense-tag", tag)),
    element("span", "sense-gloss", sense.gloss),
  ];
  return element("span", "sense-text", ...parts.flatMap((part) => [part, " "]));
}

/**
 * The words that mean the same, and those that mean something broader: `most` of each.
 * @param {Sense} sense
 * @param {number} most
 */
export function relatedWords({ synonyms = [], hypernyms = [] }, most = Infinity) {
  return Object.entries({ synonyms, hypernyms })
    .filter(([, all]) => all.length)
    .flatMap(([name, all]) => {
      const words = [...all.slice(0, most), ...(all.length > most ? ["…"] : [])].join(", ");
      return [element("span", "sense-related", say(name, { words })), " "];
    });
}

/**
 * For each sense, the heading to put above it: none, unless it starts one of several entries.
 * @param {Sense[]} senses
 */
export function headwords(senses) {
  const several = senses.some(({ entry }) => entry !== senses[0].entry);
  return senses.map(({ entry, headword }, index) =>
    several && entry !== senses[index - 1]?.entry ? [element("p", "sense-headword", headword)] : [],
  );
}

/**
 * @param {Sense} sense
 * @param {string} key
 * @param {Node[]} heading
 */
function senseRow(sense, key, heading) {
  const cap = key ? element("kbd", "", key) : element("span");
  const text = senseText(sense, key);
  text.append(...relatedWords(sense, RELATED_WORDS));
  const choice = element("button", "sense", cap, text, element("span", "sense-note"));
  if (sense.examples.length) {
    choice.append(element("span", "sense-example", ...markedText(sense.examples[0], "b")));
  }
  choice.type = "button";
  Object.assign(choice.dataset, { label: sense.key, number: sense.number, key });
  return element("li", sense.parent ? "sense-refining" : "", ...heading, choice);
}

/** Buttons that each give an answer. */
export class AnswerList {
  #root = byId("answers");

  /** @param {(label: string) => void} choose gets a sense's key or a fixed answer */
  constructor(choose) {
    this.#root.addEventListener("click", (event) => {
      const choice = /** @type {Element} */ (event.target).closest("button[data-label]");
      if (choice instanceof HTMLElement) choose(choice.dataset.label ?? "");
    });
  }

  /** Leave none chosen, and no notes. */
  reset() {
    this.select(null);
    for (const note of this.#root.querySelectorAll(".sense-note")) note.replaceChildren();
  }

  /** @param {string | null} label the answer already given */
  select(label) {
    for (const choice of this.choices()) {
      choice.ariaCurrent = choice.dataset.label === label ? "true" : null;
    }
  }

  /**
   * Add something beside an answer, until the next `show`.
   * @param {string} label
   * @param {(Node | string)[]} nodes
   */
  note(label, ...nodes) {
    this.row(label)
      ?.querySelector(".sense-note")
      ?.append(...nodes);
  }

  /**
   * @param {string} label
   * @returns {HTMLElement | null | undefined}
   */
  row(label) {
    return this.choices()
      .find((choice) => choice.dataset.label === label)
      ?.closest("li");
  }

  choices() {
    return [...this.#root.querySelectorAll("button")].filter((choice) => choice.dataset.label);
  }
}

export class SenseList extends AnswerList {
  #list = byId("senses");
  #filter = byId("sense-filter", HTMLInputElement);
  #shown = "";

  /** @param {(label: string) => void} choose */
  constructor(choose) {
    super((label) => {
      this.#clearFilter();
      choose(label);
    });
    byId("answers").addEventListener("keydown", (event) => this.#navigate(event));
    this.#filter.addEventListener("input", () => this.#applyFilter());
  }

  /**
   * Offer these senses, with none chosen and no notes. The same senses are not drawn twice.
   * @param {Sense[]} senses
   */
  show(senses) {
    const signature = JSON.stringify(senses);
    if (signature !== this.#shown) {
      const [keys, headings] = [senseKeys(senses), headwords(senses)];
      this.#list.replaceChildren(
        ...senses.map((sense, n) => senseRow(sense, keys[n], headings[n])),
      );
      this.#list.classList.toggle("senses-many", senses.length > 10);
      this.#list.classList.toggle("senses-tagset", !!senses[0]?.tagset);
      this.#shown = signature;
    }
    this.#clearFilter();
    this.reset();
  }

  #clearFilter() {
    this.#filter.blur();
    if (!this.#filter.value) return;
    this.#filter.value = "";
    this.#applyFilter();
  }

  #applyFilter() {
    const query = fold(this.#filter.value).trim();
    const choices = this.choices();
    const numbered = choices.filter((choice) => choice.dataset.number === query);
    /** @param {HTMLElement} choice */
    const matches = (choice) => {
      const parts = [...choice.querySelectorAll(".sense-text, .sense-example")];
      const text = fold(parts.map((part) => part.textContent).join(" "));
      return query.split(/\s+/).every((word) => text.includes(word));
    };
    const kept = numbered.length ? numbered : choices.filter(matches);
    for (const choice of choices)
      choice.closest("li")?.toggleAttribute("hidden", !kept.includes(choice));
    for (const choice of choices)
      choice.classList.toggle("first-match", !!query && choice === kept[0]);
    byId("sense-none").hidden = kept.length > 0;
  }

  /** @param {KeyboardEvent} event */
  #navigate(event) {
    const visible = this.choices().filter((choice) => !choice.closest("[hidden]"));
    const stops = /** @type {HTMLElement[]} */ ([this.#filter, ...visible]);
    const place = stops.indexOf(/** @type {HTMLElement} */ (event.target));
    if (place < 0) return;
    if (event.key === "ArrowDown") stops[place + 1]?.focus();
    else if (event.key === "ArrowUp") stops[place - 1]?.focus();
    else if (event.key === "Escape") this.#clearFilter();
    else if (event.key === "Enter" && place === 0 && this.#filter.value.trim()) visible[0]?.click();
    else if (event.key !== "Enter" || !event.repeat) return;
    event.preventDefault();
  }
}
