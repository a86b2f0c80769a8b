/**
 * Writes wait here, in the browser's storage, until the server has acknowledged them. One that it
 * refuses, or stores without counting it, stays until its author has dealt with it.
 *
 * Each has a storage key of its own, so that two tabs never overwrite each other's. Both tabs
 * may send the same one: only post what is safe to repeat.
 *
 * Fires `change`; and, in every tab, `saved` or `lost` with a Fate.
 *
 * @typedef {object} Write
 * @property {number} sequence grows with each write; it is sent in the body
 * @property {string} path what it is about, then what it does: `items/3/decision/`
 * @property {Record<string, any>} body
 * @property {string} summary names its sentence to its author
 * @property {string} [said] the answer, in words
 * @property {string} [link] the page on which to see what became of it
 * @property {boolean} [failing] the server works, but not for this one; it is still pending
 * @property {string} [refusal] why the server will not take it
 * @property {boolean} [stale] it was refused because its item had changed
 * @property {string} [uncounted] why it does not count, though it is saved
 *
 * @typedef {{write: Write, answer?: any}} Fate
 */

import { account, ApiError, request } from "./api.js";

const PREFIX = `polyseme.outbox.${account}.`;
const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 5_000;
/** How often a write may find no server before the next ones are tried without it. */
const PATIENCE = 3;

/** @param {Write} write */
const keyOf = ({ sequence, path }) => `${PREFIX}${sequence}.${path}`;
/** @param {Write} write */
const subjectOf = ({ path }) => path.split("/", 2).join("/");

/** @param {Write} write */
export function stateOf({ refusal, uncounted }) {
  if (refusal !== undefined) return "refused";
  return uncounted ? "uncounted" : "pending";
}

/**
 * A label that was sent back or taken back since it was first stored needs no warning.
 * @param {{why_not_counted?: string | null} | null} receipt
 */
export function whyUncounted(receipt) {
  return ["taken", "revised", "dropped"].find((why) => why === receipt?.why_not_counted);
}

class Outbox extends EventTarget {
  /** @type {"" | "network" | "login"} */
  obstacle = "";
  /** Why the server stores nothing for now, such as a full disk, in its own words. */
  notice = "";
  /** Writes for which the storage had no room. @type {Map<string, Write>} */
  #unstored = new Map();
  /** How often each write has found no server. @type {Map<string, number>} */
  #misses = new Map();
  /** The keys of failing writes that were tried a moment ago. @type {Set<string>} */
  #resting = new Set();
  #tabs = new BroadcastChannel(PREFIX);
  #announcing = false;
  #sequence = 0;
  #sending = false;
  #delay = FIRST_RETRY_MS;
  #timer = 0;

  constructor() {
    super();
    for (const type of ["online", "focus", "pageshow"]) addEventListener(type, () => this.#send());
    addEventListener("storage", (event) => {
      if (!event.key?.startsWith(PREFIX)) return;
      this.#changed();
      // The tab that posted it sends it, unless it is closed first.
      this.#sendLater(LAST_RETRY_MS);
    });
    addEventListener("beforeunload", (event) => {
      if (this.#unstored.size) event.preventDefault();
    });
    this.#tabs.onmessage = ({ data }) => this.#hear(data.type, data.fate);
    queueMicrotask(() => this.#send());
  }

  /**
   * Keep a PUT and send it.
   * @param {Pick<Write, "path" | "body" | "summary" | "said" | "link">} what
   * @param {number} after a sequence number to exceed, since another device's clock may be ahead
   * @returns {Write}
   */
  post(what, after = 0) {
    const sequence = Math.max(Date.now(), this.#sequence + 1, after + 1);
    this.#sequence = sequence;
    const write = { ...what, sequence, body: { ...what.body, sequence } };
    this.#keep(write);
    // The write is safe now, so the next sentence need not wait for the request to start.
    if (!this.obstacle) this.#sendLater(0);
    return write;
  }

  /**
   * Oldest first. A later write on the same path makes a refused or uncounted one moot.
   * @param {ReturnType<typeof stateOf>} state
   */
  writes(state) {
    const all = this.#all();
    const last = new Map(all.map((write) => [write.path, write]));
    return all.filter((w) => stateOf(w) === state && (state === "pending" || last.get(w.path) === w));
  }

  /** Whether some write is on its way that can be waited for. */
  get isSending() {
    return this.writes("pending").some((write) => !write.failing);
  }

  /** @param {Write[]} writes refused ones, which only their author may ask to send again */
  resend(writes) {
    for (const { refusal, ...write } of writes) this.#keep(write);
    this.#send();
  }

  /** @param {Write[]} writes */
  discard(writes) {
    for (const write of writes) {
      if (write.failing) this.#lose(write);
      this.#forgetUpTo(write);
    }
  }

  /**
   * @param {"saved" | "lost"} type
   * @param {(fate: Fate) => void} listener
   */
  on(type, listener) {
    this.addEventListener(type, (event) => listener(/** @type {CustomEvent} */ (event).detail));
  }

  /** @returns {Write[]} */
  #all() {
    const entries = new Map();
    for (const key of Object.keys(localStorage)) {
      // Another tab may remove the key between these two reads.
      const stored = key.startsWith(PREFIX) && localStorage.getItem(key);
      if (stored) entries.set(key, JSON.parse(stored));
    }
    for (const [key, write] of this.#unstored) entries.set(key, write);
    return [...entries.values()].sort((a, b) => a.sequence - b.sequence);
  }

  /** @param {Write} write */
  #after({ path, sequence }) {
    return this.#all().filter((other) => other.path === path && other.sequence > sequence);
  }

  /** @param {Write} write */
  #keep(write) {
    try {
      localStorage.setItem(keyOf(write), JSON.stringify(write));
      this.#unstored.delete(keyOf(write));
    } catch {
      this.#unstored.set(keyOf(write), write);
    }
    this.#changed();
  }

  /**
   * Note something on a write, unless another tab has dealt with it meanwhile.
   * @param {Write} write
   * @param {Partial<Write>} marks
   */
  #mark(write, marks) {
    const key = keyOf(write);
    if (this.#unstored.has(key) || localStorage.getItem(key)) this.#keep({ ...write, ...marks });
  }

  /**
   * Forget a write, and those before it on its path, which it replaced.
   * @param {Write} last
   */
  #forgetUpTo({ path, sequence }) {
    for (const write of this.#all().filter((w) => w.path === path && w.sequence <= sequence)) {
      localStorage.removeItem(keyOf(write));
      this.#unstored.delete(keyOf(write));
    }
    this.#changed();
  }

  /** Listeners read the whole outbox, so a thousand writes posted together make one event. */
  #changed() {
    if (this.#announcing) return;
    this.#announcing = true;
    queueMicrotask(() => {
      this.#announcing = false;
      this.dispatchEvent(new Event("change"));
    });
  }

  /**
   * @param {"saved" | "lost"} type
   * @param {Fate} fate
   */
  #tell(type, fate) {
    this.#tabs.postMessage({ type, fate });
    this.#hear(type, fate);
  }

  /**
   * @param {"saved" | "lost"} type
   * @param {Fate} fate
   */
  #hear(type, fate) {
    const { write, answer } = fate;
    // What its author did next was done on the state that this write has made.
    for (const next of answer?.in_force ? this.#after(write) : []) {
      if (next.body.item_version !== write.body.item_version) continue;
      this.#mark(next, { body: { ...next.body, item_version: answer.item_version } });
    }
    this.dispatchEvent(new CustomEvent(type, { detail: fate }));
  }

  /**
   * @param {Write} write one that will not be stored
   * @param {object} [answer]
   */
  #lose(write, answer) {
    const [next] = this.#after(write);
    // Its undo would take back an earlier verdict instead.
    if (next?.body.action === "undo" && write.body.action !== "undo") this.#forgetUpTo(next);
    this.#tell("lost", { write, answer });
  }

  /** @param {number} delay */
  #sendLater(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#send(), delay);
  }

  async #send() {
    if (this.#sending) return;
    this.#sending = true;
    this.obstacle = await this.#round();
    this.#sending = false;
    this.#changed();
    this.#delay = this.obstacle ? Math.min(2 * this.#delay, LAST_RETRY_MS) : FIRST_RETRY_MS;
    if (this.obstacle) this.#sendLater(this.#delay);
  }

  /** @returns {Promise<Outbox["obstacle"]>} */
  async #round() {
    /** Passed over: either the network is to blame, or they are. @type {Write[]} */
    const missed = [];
    for (let write; (write = this.#next(missed)); ) {
      const status = await this.#deliver(write);
      if (status === 401) return "login";
      if (status === undefined) {
        this.obstacle = "";
        for (const suspect of missed.splice(0)) this.#setAside(suspect);
      } else if (status === 500 || write.failing) {
        this.#setAside(write);
      } else {
        const misses = (this.#misses.get(keyOf(write)) ?? 0) + 1;
        this.#misses.set(keyOf(write), misses);
        if (misses < PATIENCE) return "network";
        missed.push(write);
      }
    }
    return missed.length ? "network" : "";
  }

  /**
   * The writes about one item keep their order.
   * @param {Write[]} missed
   */
  #next(missed) {
    const pending = this.writes("pending");
    const resting = pending.filter((write) => this.#resting.has(keyOf(write)));
    const held = new Set([...missed, ...resting].map(subjectOf));
    return pending.find((write) => !held.has(subjectOf(write)));
  }

  /** @param {Write} write */
  #setAside(write) {
    const [next] = this.#after(write);
    if (next && next.body.action !== "undo") return this.discard([{ ...write, failing: true }]);
    this.#mark(write, { failing: true });
    this.#resting.add(keyOf(write));
    setTimeout(() => {
      this.#resting.delete(keyOf(write));
      this.#send();
    }, LAST_RETRY_MS);
  }

  /**
   * @param {Write} write
   * @returns {Promise<number | undefined>} the status of a failure that leaves it pending
   */
  async #deliver(write) {
    try {
      const answer = await request("PUT", write.path, write.body);
      this.notice = "";
      this.#tell("saved", { write, answer });
      const uncounted = whyUncounted(answer);
      if (uncounted) this.#mark(write, { uncounted, failing: false });
      else this.#forgetUpTo(write);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.notice = error.status === 503 ? error.message : "";
      if (error.temporary) return error.status;
      const present = error.answer?.item_version ? error.answer : undefined;
      const stale = Boolean(present && write.body.item_version && present.item_version !== write.body.item_version);
      this.#mark(write, { refusal: error.message, stale, failing: false });
      this.#lose(write, present);
    }
  }
}

export const outbox = new Outbox();
