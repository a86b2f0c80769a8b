/**
 * The items to deal with, grouped by their two main labels, and the verdicts given on them.
 * A verdict changes only what is in memory; the outbox takes it to the server.
 * @import {Dispute, Verdict} from "./types.js"
 */

import { ApiError, request } from "../api.js";
import { pageData } from "../dom.js";
import { outbox } from "../outbox.js";
import { fixedAnswers } from "../senses.js";
import { excerpt } from "../sentence.js";

/** @type {{name: string, lemma: number, pile: string, limit: number}} */
const page = pageData("pile-data");
const CAMPAIGN = `campaigns/${encodeURIComponent(page.name)}/`;

/** @param {{id: number}} dispute */
const pathOf = ({ id }) => `items/${id}/decision/`;
/** @param {Dispute} dispute */
const isLeft = (dispute) => !dispute.verdicts.length;
/**
 * In an audit, one answer can only serve items that have the same tag.
 * @param {Dispute} dispute
 */
export const groupOf = (dispute) => [dispute.occurrence.tag, ...dispute.contenders.slice(0, 2)].join(" ");

function firstQuery() {
  const item = new URLSearchParams(location.search).get("item");
  const query = { lemma: `${page.lemma}`, pile: page.pile, limit: `${page.limit}` };
  return `?${new URLSearchParams(item ? { ...query, item } : query)}`;
}

/**
 * @param {Dispute} dispute
 * @returns {Dispute}
 */
function prepared(dispute) {
  const order = [...dispute.senses.map(({ key }) => key), ...fixedAnswers.keys()];
  const given = dispute.labels.map(({ label }) => label);
  /** @type {(a: string, b: string) => number} */
  const byEntry = (a, b) => order.indexOf(a) - order.indexOf(b);
  /** @param {string} label */
  const votes = (label) => given.filter((other) => other === label).length;
  const ranked = [...new Set(given)].sort((a, b) => votes(b) - votes(a) || byEntry(a, b));
  return { ...dispute, contenders: [...ranked.slice(0, 2).sort(byEntry), ...ranked.slice(2)], verdicts: [] };
}

/** The paths of the items whose verdict has yet to reach the server. */
function pendingPaths() {
  const last = new Map(outbox.writes().map((write) => [write.path, write]));
  const standing = [...last.values()].filter((w) => w.refusal === undefined && w.body.action !== "undo");
  return new Set(standing.map(({ path }) => path));
}

class Pile extends EventTarget {
  /** @type {Dispute[]} */
  disputes = [];
  /** @type {Dispute | undefined} */
  current;
  /** What each key press dealt with, the last at the end. @type {Dispute[][]} */
  trail = [];
  /** @type {Map<number, {label: string, probability: number}>} */
  guesses = new Map();
  /** @type {ApiError | undefined} */
  failure;
  /** The query for the next page, or "" after the last. */
  #more = firstQuery();
  #fetching = false;
  #byEstimate = false;
  /** The items of each write that is not saved yet. @type {Map<number, Dispute>} */
  #unsaved = new Map();

  constructor() {
    super();
    outbox.addEventListener("change", () => this.#takeBackRefused());
  }

  get loading() {
    return Boolean(this.#more) && !this.failure;
  }

  get left() {
    return this.disputes.filter(isLeft);
  }

  /** The current item, and those left in its group. */
  get group() {
    const { current } = this;
    return this.disputes.filter((d) => current && groupOf(d) === groupOf(current) && (isLeft(d) || d === current));
  }

  /** The next item that has no verdict. */
  get upcoming() {
    return this.current && this.disputes.slice(this.disputes.indexOf(this.current) + 1).find(isLeft);
  }

  async load() {
    if (!this.#more || this.#fetching) return;
    this.#fetching = true;
    // Taken first: a verdict may be saved between the server's answer and its arrival.
    const pending = pendingPaths();
    try {
      /** @type {{results: Dispute[], next: string | null}} */
      const { results, next } = await request("GET", `${CAMPAIGN}disputes/${this.#more}`);
      const fresh = this.#sorted(results.filter((found) => !pending.has(pathOf(found))).map(prepared));
      this.#more = next ? new URL(next).search : "";
      this.disputes.push(...fresh);
      this.current ??= fresh[0];
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.failure = error;
    }
    this.#fetching = false;
    this.goTo(this.current);
  }

  async loadGuesses() {
    /** @type {{id: number, label: string, probability: number}[]} */
    const found = await request("GET", `${CAMPAIGN}lemmas/${page.lemma}/guesses/`).catch(() => []);
    this.guesses = new Map(found.map((guess) => [guess.id, guess]));
    this.goTo(this.current);
  }

  /** @param {boolean} on */
  orderByEstimate(on) {
    this.#byEstimate = on;
    this.disputes = [...this.disputes.filter((dispute) => !isLeft(dispute)), ...this.#sorted(this.left)];
    this.goTo(this.left[0]);
  }

  /** @param {Dispute | undefined} dispute */
  goTo(dispute) {
    this.current = dispute;
    this.dispatchEvent(new Event("change"));
    if (!this.upcoming && !this.failure) this.load();
  }

  back() {
    const before = this.current && this.disputes[this.disputes.indexOf(this.current) - 1];
    if (before) this.goTo(before);
  }

  /**
   * @param {Dispute[]} disputes
   * @param {Verdict} verdict
   */
  rule(disputes, verdict) {
    const { action, reason, labels } = verdict;
    const spared = disputes.length > 1 || disputes[0] !== this.current ? this.group : [];
    for (const dispute of disputes) {
      dispute.verdicts.push(verdict);
      this.#unsaved.set(this.#post(dispute, { action, reason, label: labels[0], second_label: labels[1] }), dispute);
    }
    this.trail.push(disputes);
    this.goTo(spared.find(isLeft) ?? this.upcoming);
  }

  undo() {
    const disputes = this.trail.pop() ?? [];
    for (const dispute of disputes) {
      dispute.verdicts.pop();
      this.#post(dispute, { action: "undo" });
    }
    this.goTo(disputes[0] ?? this.current);
  }

  /**
   * @param {Dispute} dispute
   * @param {object} body
   */
  #post(dispute, body) {
    const versioned = { ...body, senses_version: dispute.senses[0]?.version };
    return outbox.post(pathOf(dispute), versioned, excerpt(dispute.occurrence), dispute.sequence);
  }

  /** An item whose verdict the server refused is still to be dealt with. */
  #takeBackRefused() {
    for (const { sequence, refusal } of outbox.writes()) {
      const dispute = this.#unsaved.get(sequence);
      if (!dispute || refusal === undefined) continue;
      this.#unsaved.delete(sequence);
      dispute.verdicts.pop();
      const step = this.trail.filter((disputes) => disputes.includes(dispute)).at(-1);
      step?.splice(step.indexOf(dispute), 1);
      this.trail = this.trail.filter((disputes) => disputes.length);
      // Jumping back to it could catch a key meant for the item on screen.
      this.goTo(this.current);
    }
  }

  /**
   * The largest group first, or the surest estimate.
   * @param {Dispute[]} disputes
   */
  #sorted(disputes) {
    const sizes = groupSizes(disputes);
    /** @param {Dispute} dispute */
    const weight = (dispute) =>
      (this.#byEstimate ? this.guesses.get(dispute.id)?.probability : sizes.get(groupOf(dispute))) ?? 0;
    return disputes.sort((a, b) => weight(b) - weight(a) || groupOf(a).localeCompare(groupOf(b)) || a.id - b.id);
  }
}

/** @param {Dispute[]} disputes */
export function groupSizes(disputes) {
  /** @type {Map<string, number>} */
  const sizes = new Map();
  for (const group of disputes.map(groupOf)) sizes.set(group, (sizes.get(group) ?? 0) + 1);
  return sizes;
}

export const pile = new Pile();
