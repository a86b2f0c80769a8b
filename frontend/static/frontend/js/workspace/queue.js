/**
 * The items before the annotator and behind them. Fires `change` when either may differ.
 * @import {Write} from "../outbox.js"
 * @import {Assignment, Lemma} from "./types.js"
 */

import { ApiError } from "../api.js";
import { outbox } from "../outbox.js";
import { applyWrites, pendingWrites, subjectOf, withWritesMeanwhile } from "./answers.js";
import { ask, campaign, fetchHistory } from "./campaign.js";

// Enough to work through a short outage, and few enough to leave colleagues their share.
const HELD = 20;
const LOW = 12;

class Queue extends EventTarget {
  /** Still to answer, the next first. @type {Assignment[]} */
  ahead = [];
  /** Answered or set aside, the last at the end. @type {Assignment[]} */
  trail = [];
  /** The one of `trail` that is on screen. @type {Assignment | undefined} */
  revisited;
  /** Why the last claim failed. @type {ApiError | undefined} */
  failure;
  #claiming = false;
  #again = false;
  #sending = false;
  #hasHistory = false;
  /** How many more than usual the next claim asks for. */
  #extra = 0;

  constructor() {
    super();
    outbox.addEventListener("saved", (event) => {
      const { write, answer } = /** @type {CustomEvent} */ (event).detail;
      this.#acknowledge(write, answer);
    });
    outbox.addEventListener("change", () => {
      const wasSending = this.#sending;
      this.#sending = pendingWrites().length > 0;
      if (wasSending && !this.#sending) this.claim();
    });
    addEventListener("storage", (event) => {
      // Another tab has answered, and it was showing the same items.
      if (event.newValue && event.key?.startsWith("polyseme.outbox.")) this.#follow();
    });
  }

  /** @returns {Assignment | undefined} */
  get current() {
    return this.revisited ?? this.ahead[0];
  }

  /** The item that undo leads to. @returns {Assignment | undefined} */
  get previous() {
    return this.trail[
      (this.revisited ? this.trail.indexOf(this.revisited) : this.trail.length) - 1
    ];
  }

  /** @param {Assignment | undefined} assignment one of `trail`, or none to return to the front */
  revisit(assignment) {
    this.revisited = assignment;
    this.#changed();
  }

  /**
   * Move on from an item that has been dealt with.
   * @param {Assignment} assignment
   */
  advance(assignment) {
    if (assignment === this.revisited)
      this.revisited = this.trail[this.trail.indexOf(assignment) + 1];
    this.#putBehind(assignment);
    this.#changed();
    if (this.ahead.length < LOW) setTimeout(() => this.claim());
  }

  /** Top up `ahead`, and bring its suggestions up to date. One request runs at a time. */
  async claim() {
    this.#again = true;
    if (this.#claiming) return;
    this.#claiming = true;
    while (this.#again) {
      this.#again = false;
      try {
        await this.#claimOnce();
        this.failure = undefined;
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        this.failure = error;
      }
      this.#changed();
    }
    this.#claiming = false;
  }

  /**
   * Claim the items that are on offer again in an earlier lemma, and put them first.
   * @param {Lemma} lemma
   * @param {number} count
   * @returns {Promise<boolean>} whether any came
   */
  async returnTo({ id }, count) {
    while (this.#claiming)
      await new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
    this.#extra = Math.max(0, this.ahead.length + count - HELD);
    await this.claim();
    this.#extra = 0;
    this.ahead.sort((a, b) => Number(b.lemma.id === id) - Number(a.lemma.id === id));
    this.revisit(undefined);
    return this.ahead[0]?.lemma.id === id;
  }

  async #claimOnce() {
    // The server still counts as held the items whose labels are on their way.
    const count = Math.min(HELD + this.#extra + pendingWrites().length, campaign.claimLimit);
    const [held, writes] = await withWritesMeanwhile(() => ask("POST", "claims/", { count }));
    applyWrites(held, writes);
    this.#merge(held);
    if (this.#hasHistory) return;
    this.#changed();
    await this.#loadHistory();
  }

  /** @param {Assignment[]} held */
  #merge(held) {
    const open = held.filter(({ answer, aside }) => !answer && !aside);
    const openIds = new Set(open.map(({ id }) => id));
    // An item that is offered again, as after a send-back, is no longer behind.
    this.trail = this.trail.filter((known) => known === this.revisited || !openIds.has(known.id));
    const behind = new Set(this.trail.map(({ id }) => id));
    this.trail.push(...held.filter(({ id }) => !openIds.has(id) && !behind.has(id)));

    // The sentence being read never changes under the reader, and its lemma is finished first.
    const [front] = this.ahead;
    const fresh = open.find(({ id }) => id === front?.id);
    const sameSenses = fresh?.senses[0]?.version === front?.senses[0]?.version;
    if (fresh && sameSenses && !front.suggestion) Object.assign(front, fresh);
    const lemma = (front ?? this.trail.at(-1))?.lemma.id;
    const rest = open
      .filter((assignment) => assignment !== fresh && !behind.has(assignment.id))
      .sort((a, b) => Number(b.lemma.id === lemma) - Number(a.lemma.id === lemma));
    this.ahead = front ? [front, ...rest] : rest;
  }

  async #loadHistory() {
    const [{ assignments }, writes] = await withWritesMeanwhile(fetchHistory);
    applyWrites(assignments, writes);
    const known = new Set([...this.trail, ...this.ahead].map(({ id }) => id));
    this.trail.unshift(...assignments.filter(({ id }) => !known.has(id)).reverse());
    this.#hasHistory = true;
  }

  /**
   * @param {Write} write
   * @param {{counted: boolean} & Pick<Assignment, "suggestion" | "reason"> | null} receipt
   */
  #acknowledge(write, receipt) {
    const { id, action } = subjectOf(write);
    const assignment = this.trail.findLast((known) => known.id === id);
    if (assignment && receipt && action === "label") {
      assignment.uncounted = !receipt.counted;
      assignment.suggestion ??= receipt.suggestion;
      assignment.reason ??= receipt.reason;
      this.#changed();
    }
  }

  #follow() {
    applyWrites([...this.trail, ...this.ahead], pendingWrites());
    for (const done of this.ahead.filter(({ answer, aside }) => answer || aside))
      this.#putBehind(done);
    this.#changed();
  }

  /** @param {Assignment} assignment */
  #putBehind(assignment) {
    this.ahead = this.ahead.filter(({ id }) => id !== assignment.id);
    if (!this.trail.includes(assignment)) this.trail.push(assignment);
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}

export const queue = new Queue();
