/**
 * The items to deal with, grouped by their two main labels, and the verdicts given on them.
 * A verdict changes only what is in memory; the outbox takes it to the server.
 * @import {Fate} from "../outbox.js"
 * @import {Dispute, Verdict} from "./types.js"
 */

import { ApiError, request } from "../api.js";
import { pageData } from "../dom.js";
import { outbox } from "../outbox.js";
import { fixedAnswers, sameSenses } from "../senses.js";
import { excerpt } from "../sentence.js";
import { verdictText } from "./wording.js";

/** @type {{name: string, lemma?: number, passage?: number, pile: string, limit: number, place: number, adjudicators: number}} */
const page = pageData("pile-data");
/** A passage's items are taken as they are read, and not by group. */
export const byPassage = Boolean(page.passage);
const CAMPAIGN = `campaigns/${encodeURIComponent(page.name)}/`;

/** @param {{id: number}} dispute */
const pathOf = ({ id }) => `items/${id}/decision/`;
/** @param {Dispute} dispute */
const isLeft = (dispute) => !dispute.verdicts.length && !dispute.leftAsItIs;
/**
 * One answer can only serve items that have the same lemma, the same decision so far and, in an audit, the same tag.
 * @param {Dispute} dispute
 */
export const groupOf = ({ lemma, occurrence, contenders, decision }) =>
  [lemma.id, occurrence.tag, ...contenders.slice(0, 2), decision && `=${decision.labels}`].join(" ");

/** @param {Dispute} dispute */
export const refusedOn = (dispute) => outbox.writes("refused").find(({ path }) => path === pathOf(dispute));

function firstQuery() {
  const item = new URLSearchParams(location.search).get("item");
  const query = { [byPassage ? "passage" : "lemma"]: `${page.passage ?? page.lemma}`, pile: page.pile, limit: `${page.limit}`, senses_once: "true" };
  return `?${new URLSearchParams(item ? { ...query, item } : query)}`;
}

/**
 * Give each dispute the senses that came with the first of its lemma.
 * @param {Dispute[]} disputes
 */
function withSenses(disputes) {
  const first = new Map(disputes.toReversed().map(({ lemma, senses }) => [lemma.id, senses]));
  return disputes.map((dispute) => {
    const own = first.get(dispute.lemma.id)?.filter(({ expression }) => !expression) ?? [];
    return { ...dispute, senses: [...own, ...dispute.senses.filter(({ expression }) => expression)] };
  });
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
  const last = new Map(outbox.writes("pending").map((write) => [write.path, write]));
  return new Set([...last.values()].filter(({ body }) => body.action !== "undo").map(({ path }) => path));
}

/**
 * Each adjudicator starts at another point of the same list, so that those at work together
 * seldom meet.
 * @param {Dispute[]} disputes
 */
function rotated(disputes) {
  const start = Math.ceil((disputes.length * page.place) / page.adjudicators);
  return [...disputes.slice(start), ...disputes.slice(0, start)];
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
  /** The writes whose outcome this page has shown in advance. @type {Set<number>} */
  #foreseen = new Set(outbox.writes("pending").map(({ sequence }) => sequence));
  /** By item, how its last saved verdict left it. @type {Map<number, Partial<Dispute>>} */
  #outcomes = new Map();

  constructor() {
    super();
    outbox.on("saved", (fate) => this.#follow(fate));
    outbox.on("lost", (fate) => this.#takeBack(fate));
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
    const query = this.#more;
    // Taken first: a verdict may be saved between the server's answer and its arrival.
    const pending = pendingPaths();
    try {
      /** @type {{results: Dispute[], next: string | null}} */
      const { results, next } = await request("GET", `${CAMPAIGN}disputes/${query}`);
      const fresh = this.#sorted(withSenses(results).filter((found) => !pending.has(pathOf(found))).map(prepared));
      if (query === this.#more && !this.#startOverIfRevised(fresh[0])) {
        this.#more = next ? new URL(next).search : "";
        this.disputes.push(...fresh);
        this.current ??= fresh[0];
      }
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.failure = error;
    }
    this.#fetching = false;
    this.goTo(this.current);
  }

  async loadGuesses() {
    if (byPassage) return;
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
    const spared = disputes.length > 1 || disputes[0] !== this.current ? this.group : [];
    for (const dispute of disputes) dispute.verdicts.push({ ...verdict, sequence: this.#post(dispute, verdict) });
    this.trail.push(disputes);
    this.goTo(spared.find(isLeft) ?? this.upcoming);
  }

  /** @returns {string} the reason that was given, to be used again */
  undo() {
    const disputes = this.trail.pop() ?? [];
    const undone = disputes.map((dispute) => dispute.verdicts.pop());
    for (const dispute of disputes) this.#post(dispute);
    this.goTo(disputes[0] ?? this.current);
    return undone[0]?.reason ?? "";
  }

  /** @param {Dispute} dispute one whose verdict was refused, which its author now gives up */
  leave(dispute) {
    outbox.discard([refusedOn(dispute) ?? []].flat());
    dispute.leftAsItIs = true;
    this.goTo(this.upcoming);
  }

  /**
   * @param {Dispute} dispute
   * @param {Verdict} [verdict] none, to undo the last
   */
  #post(dispute, verdict) {
    const { action = "undo", reason, labels: [label, second_label] = [] } = verdict ?? {};
    const { item_version, senses, occurrence, id } = dispute;
    const write = {
      path: pathOf(dispute),
      body: { action, reason, label, second_label, item_version, senses_version: senses[0]?.version },
      summary: excerpt(occurrence),
      said: [verdictText(dispute, verdict), reason].filter(Boolean).join(" · "),
      link: `${location.pathname}?item=${id}`,
    };
    const { sequence } = outbox.post(write, dispute.sequence);
    this.#foreseen.add(sequence);
    return sequence;
  }

  /** @param {Fate["write"]} write */
  #subjectOf(write) {
    return this.disputes.find((dispute) => pathOf(dispute) === write.path);
  }

  /**
   * The next verdict on an item names the state that the last one made, but no colleague's.
   * @param {Fate} fate
   */
  #follow({ write, answer }) {
    const dispute = this.#subjectOf(write);
    if (dispute && !this.#foreseen.has(write.sequence)) {
      // It was sent again, or given in another tab.
      dispute.leftAsItIs = write.body.action !== "undo";
      return this.goTo(this.current);
    }
    if (!dispute || !answer.in_force || dispute.item_version !== write.body.item_version) return;
    dispute.item_version = answer.item_version;
    this.#outcomes.set(dispute.id, answer);
  }

  /**
   * An item whose verdict was lost is still to be dealt with, as it now stands.
   * @param {Fate} fate
   */
  #takeBack({ write, answer }) {
    this.#foreseen.delete(write.sequence);
    const known = this.#subjectOf(write);
    if (!known) return;
    if (this.#startOverIfRevised(answer)) return this.goTo(undefined);
    const later = known.verdicts.filter(({ sequence = 0 }) => sequence > write.sequence);
    const present = answer ?? this.#outcomes.get(known.id);
    // A verdict that is still on its way was made on the old state, and will be refused in turn.
    const dispute = { ...prepared({ ...known, ...present }), verdicts: later, leftAsItIs: false };
    this.#outcomes.delete(known.id);
    const steps = this.trail.filter((step) => step.includes(known));
    steps.forEach((step, n) => step.splice(step.indexOf(known), 1, ...(n < steps.length - later.length ? [] : [dispute])));
    this.trail = this.trail.filter((step) => step.length);
    // It comes next: jumping to it could catch a key meant for the item on screen.
    const stays = !this.current || this.current === known;
    const others = this.disputes.filter((other) => other !== known);
    const place = stays ? this.disputes.indexOf(known) : others.findIndex((other) => other === this.current) + 1;
    this.disputes = [...others.slice(0, place), dispute, ...others.slice(place)];
    this.goTo(stays && (this.current || isLeft(dispute)) ? dispute : this.current);
  }

  /**
   * Once the senses have changed, nothing that was loaded can be decided as it is shown.
   * @param {Dispute | undefined} fresh
   */
  #startOverIfRevised(fresh) {
    const known = this.disputes.find(({ lemma }) => lemma.id === fresh?.lemma.id);
    if (!known || !fresh || sameSenses(known.senses, fresh.senses)) return false;
    [this.disputes, this.trail, this.current, this.#more] = [[], [], undefined, firstQuery()];
    return true;
  }

  /**
   * The largest group first, or the surest estimate.
   * @param {Dispute[]} disputes
   */
  #sorted(disputes) {
    if (byPassage) return disputes;
    const sizes = groupSizes(disputes);
    /** @param {Dispute} dispute */
    const weight = (dispute) =>
      (this.#byEstimate ? this.guesses.get(dispute.id)?.probability : sizes.get(groupOf(dispute))) ?? 0;
    disputes.sort((a, b) => weight(b) - weight(a) || groupOf(a).localeCompare(groupOf(b)) || a.id - b.id);
    return this.#byEstimate ? disputes : rotated(disputes);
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
