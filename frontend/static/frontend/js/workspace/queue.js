/**
 * The items before the annotator and behind them. Fires `change` when either may differ.
 * @import {Assignment, Lemma} from "./types.js"
 */

import { ApiError } from "../api.js";
import { outbox } from "../outbox.js";
import { sameSenses } from "../senses.js";
import { campaign, fetchHeld, fetchHistory } from "./campaign.js";
import { learnEntries } from "./entry.js";
import { expressionNamed } from "./extents.js";
import { applyWrites, followWrites, withWritesMeanwhile } from "./writes.js";

// Enough to work through a short outage, and few enough to leave colleagues their share.
// A passage is held whole, so there a claim only brings the first few words' suggestions.
const HELD = campaign.byText ? 5 : 20;
const LOW = campaign.byText ? 1 : 10;
/** How far ahead a label asks for the suggestions that no claim has brought. */
const SUGGESTED = 4;

/** @param {Assignment} assignment */
const isOpen = ({ answer, skipped }) => !answer && !skipped;
/** A skipped item may come back under another assignment. @param {Assignment} assignment */
const itemOf = ({ occurrence }) => occurrence.id;
/** @param {Assignment} assignment */
const versionOf = ({ senses }) => senses[0]?.version ?? 0;

/**
 * Of two states of an assignment, the one to show. The one on screen is not drawn again for a
 * revision of another lemma.
 * @param {Assignment | undefined} known
 * @param {Assignment} fresh
 */
function current(known, fresh) {
  if (!known || !sameSenses(known.senses, fresh.senses)) return fresh;
  // A revision may have changed the senses of an expression that its answer names.
  if (expressionNamed(known.answer?.label ?? "") && known.answer?.label !== fresh.answer?.label) return fresh;
  return Object.assign(known, { senses: fresh.senses });
}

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
  /** Whether the next claim fetches again the items that the page has. */
  #afresh = false;
  #sending = false;
  /** The newest version of the senses that the server has named. */
  #version = 0;
  /** The version that `trail` was loaded at, if it was. */
  #trailVersion = -1;
  /** How many more than usual the next claim asks for. */
  #extra = 0;

  constructor() {
    super();
    // First, so that the change which `followWrites` announces has the new suggestions too.
    outbox.on("saved", ({ write, answer }) => this.#hear(write.body.upcoming, answer));
    followWrites(
      () => [...this.trail, ...this.ahead],
      (version) => {
        this.#follow();
        this.hearOfSenses(version);
      },
    );
    outbox.addEventListener("change", () => {
      const wasSending = this.#sending;
      this.#sending = outbox.isSending;
      if (wasSending && !this.#sending && (this.ahead.length < LOW || this.#afresh)) this.#refill();
    });
    outbox.on("lost", () => (this.#afresh = true));
    addEventListener("storage", (event) => {
      // Another tab has answered, and it was showing the same items.
      if (!event.newValue || !event.key?.startsWith("polyseme.outbox.")) return;
      applyWrites([...this.trail, ...this.ahead], outbox.writes("pending"));
      this.#follow();
    });
  }

  /** @returns {Assignment | undefined} */
  get current() {
    return this.revisited ?? this.ahead[0];
  }

  get version() {
    return this.#version;
  }

  /** The item that undo leads to. @returns {Assignment | undefined} */
  get previous() {
    return this.trail[
      (this.revisited ? this.trail.indexOf(this.revisited) : this.trail.length) - 1
    ];
  }

  /** @param {Assignment | undefined} assignment one of `trail`, or none to return to the front */
  revisit(assignment) {
    const left = this.revisited;
    this.revisited = assignment;
    this.#changed();
    // Its label or its flag may have been withdrawn, which puts it on offer again.
    if (!this.current || (left && isOpen(left))) this.claim();
  }

  /** @param {Assignment} assignment one of `trail`, or of `ahead`, where it then comes first */
  goTo(assignment) {
    if (!this.ahead.includes(assignment)) return this.revisit(assignment);
    this.ahead = [assignment, ...this.ahead.filter((other) => other !== assignment)];
    this.revisit(undefined);
  }

  /** @param {Assignment[]} assignments the annotator's in a passage; those not known are added */
  adopt(assignments) {
    const known = new Set([...this.trail, ...this.ahead].map(itemOf));
    const added = assignments.filter((one) => versionOf(one) >= this.#version && !known.has(itemOf(one)));
    // A word that was labelled while the passage was on its way may be in it twice.
    const behind = new Map(added.filter((one) => !isOpen(one)).map((one) => [itemOf(one), one]));
    this.trail.unshift(...behind.values());
    this.ahead.push(...added.filter((one) => !behind.has(itemOf(one))));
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
    if (isOpen(assignment)) this.claim();
    // Unless they are slow, the refill waits for the answers on their way, to learn from them.
    else if (this.ahead.length < Math.floor(LOW / 2)) setTimeout(() => this.#refill());
  }

  /**
   * The ids of those whose suggestions should come with the receipt of this one's label.
   * The very next will be on screen by then, and keeps the one that it has.
   * @param {Assignment} assignment
   */
  upcoming(assignment) {
    const next = this.ahead.filter((other) => other !== assignment).slice(0, SUGGESTED);
    return next.filter(({ suggestion }, place) => place === 1 || suggestion === undefined).map(({ id }) => id);
  }

  /**
   * Return to new items from one picked in the history, which is now the last dealt with.
   * @param {Assignment} assignment
   */
  resumeAfter(assignment) {
    this.trail = [...this.trail.filter((known) => known !== assignment), assignment];
    this.revisit(undefined);
  }

  /** @param {number} version of the campaign's senses; a newer one has all items fetched again */
  hearOfSenses(version = 0) {
    if (version <= this.#version) return;
    this.#version = version;
    this.claim();
  }

  /** Top up `ahead`, and bring all of it up to date. */
  claim() {
    this.#afresh = true;
    return this.#refill();
  }

  /** Top up `ahead`. One request runs at a time. */
  async #refill() {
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
        [this.failure, this.#afresh] = [error, true];
        // Its author has lost their place in the campaign, so every answer would be refused.
        if (!error.temporary) [this.ahead, this.revisited] = [[], undefined];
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
    const count = Math.min(HELD + this.#extra + outbox.writes("pending").length, campaign.claimLimit);
    const known = this.#afresh ? [] : this.ahead.filter((one) => versionOf(one) === this.#version).slice(0, count);
    this.#afresh = false;
    const held = await withWritesMeanwhile(() => fetchHeld(count, known, this.#version));
    learnEntries(held.filter((one) => !known.includes(one)));
    this.#version = Math.max(this.#version, ...held.map(versionOf));
    this.#merge(held, campaign.byText && held.length >= count);
    if (this.#trailVersion >= this.#version) return;
    this.#changed();
    await this.#loadHistory();
  }

  /**
   * @param {Assignment[]} held
   * @param {boolean} goesOn the annotator also holds the rest of the last one's passage
   */
  #merge(held, goesOn) {
    const open = held.filter(isOpen);
    const offered = new Set(open.map(itemOf));
    // An item that is offered again, as after a send-back, is no longer behind.
    this.trail = this.trail.filter((known) => known === this.revisited || !offered.has(itemOf(known)));
    const behind = new Set(this.trail.map(itemOf));
    this.trail.push(...held.filter((one) => !offered.has(itemOf(one)) && !behind.has(itemOf(one))));

    // The sentence being read stays, unless its senses are out of date. Its unit is finished first.
    const [read] = this.ahead;
    const fresh = open.find(({ id }) => id === read?.id);
    const front = fresh ? current(read, fresh) : read && versionOf(read) >= this.#version ? read : undefined;
    if (front && !front.suggestion) Object.assign(front, fresh);
    const unit = (read ?? this.trail.at(-1))?.unit;
    const later = this.ahead.filter(
      (one) => goesOn && one !== read && one.unit === held.at(-1)?.unit && !offered.has(itemOf(one)) && versionOf(one) >= this.#version,
    );
    const rest = [...open, ...later]
      .filter((assignment) => assignment !== fresh && !behind.has(itemOf(assignment)))
      .sort((a, b) => Number(b.unit === unit) - Number(a.unit === unit));
    this.ahead = front ? [front, ...rest] : rest;
  }

  async #loadHistory() {
    const version = this.#version;
    const stored = new Map((await withWritesMeanwhile(fetchHistory)).map((one) => [itemOf(one), one]));
    // A revision carries answers over to other keys, or takes them away.
    const kept = this.trail.flatMap((known) => {
      const fresh = stored.get(itemOf(known));
      if (versionOf(known) >= version) return known;
      return fresh ? current(known, fresh) : [];
    });
    for (const known of [...kept, ...this.ahead]) stored.delete(itemOf(known));
    this.trail = [...stored.values(), ...kept];
    this.revisited &&= this.trail.find(({ id }) => id === this.revisited?.id);
    this.#trailVersion = version;
  }

  /**
   * @param {number[] | undefined} asked the ids that a label named as upcoming
   * @param {{counted?: boolean, senses_version: number, upcoming?: Assignment[]} | null} receipt
   */
  #hear(asked, receipt) {
    const sent = new Map(receipt?.upcoming?.map((one) => [one.id, one]));
    const waiting = this.ahead.filter((one) => asked?.includes(one.id) && versionOf(one) === receipt?.senses_version);
    for (const one of waiting) if (one !== this.ahead[0] || !one.suggestion) Object.assign(one, sent.get(one.id));
    // Only a label that counts, with its next items still held, leaves the rest as it was.
    if (!asked || !receipt?.counted || waiting.some(({ id }) => !sent.has(id))) this.#afresh = true;
  }

  #follow() {
    for (const done of this.ahead.filter((assignment) => !isOpen(assignment))) this.#putBehind(done);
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
