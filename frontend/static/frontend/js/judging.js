/**
 * What an audit offers, in the markup of includes/tag.html and includes/judgements.html: the
 * tagged sense, two answers, and the entry's other senses to compare with.
 * @import {Sense} from "./types.js"
 */

import { byId, element } from "./dom.js";
import { AnswerList, headwords, SenseList, senseText } from "./senses.js";
import { markedText } from "./sentence.js";

/** @param {Sense} sense */
function described(sense) {
  const examples = sense.examples.slice(0, 1).map((example) => markedText(example, "b"));
  return [senseText(sense), ...examples.map((text) => element("p", "sense-example", ...text))];
}

/**
 * A sense that refines another may mean nothing without it, nor without its headword.
 * @param {Sense} sense
 * @param {Sense[]} senses
 */
function tagged(sense, senses) {
  const parent = senses.find(({ key }) => key === sense.parent);
  const several = senses.some(({ entry }) => entry !== sense.entry);
  const above = [several && sense.headword, parent?.gloss].filter(Boolean).join(" · ");
  return [...(above ? [element("p", "muted small", above)] : []), ...described(sense)];
}

class JudgementList extends AnswerList {
  /** Where each sense is written out, by its key. @type {Map<string, HTMLElement>} */
  #places = new Map();

  /**
   * @param {Sense[]} senses
   * @param {string | null} [tag]
   */
  show(senses, tag) {
    const sense = senses.find(({ key }) => key === tag);
    const others = senses.filter((other) => other !== sense);
    const headings = headwords(others);
    const rows = others.map((other, n) =>
      element("li", other.parent ? "sense-refining" : "", ...headings[n], ...described(other)),
    );
    byId("tag-sense").replaceChildren(...(sense ? tagged(sense, senses) : []));
    byId("other-senses").replaceChildren(...rows);
    byId("other-senses-title").hidden = !sense || !rows.length;
    this.#places = new Map(others.map(({ key }, n) => [key, rows[n]]));
    if (sense) this.#places.set(sense.key, byId("tag-sense"));
    this.reset();
  }

  /**
   * @override
   * @param {string} label
   */
  row(label) {
    return super.row(label) ?? this.#places.get(label);
  }
}

/**
 * The list that the page's markup asks for.
 * @param {(label: string) => void} choose
 * @returns {AnswerList & {show: JudgementList["show"]}}
 */
export function answersOnOffer(choose) {
  return document.getElementById("tag") ? new JudgementList(choose) : new SenseList(choose);
}
