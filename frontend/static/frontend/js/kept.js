/** Small things that outlast a reload. Without room for them, they last as long as the page. */

import { account } from "./api.js";

/** @template T */
export class Kept {
  /** @type {Map<string, T>} */
  #unstored = new Map();
  #storage;
  #prefix;

  /**
   * @param {string} kind
   * @param {Storage} storage the session's for what concerns one tab alone
   */
  constructor(kind, storage = localStorage) {
    this.#storage = storage;
    this.#prefix = `polyseme.${kind}.${account}.`;
  }

  /**
   * @param {string | number} name
   * @returns {T | undefined}
   */
  get(name) {
    const stored = this.#storage.getItem(this.#prefix + name);
    return this.#unstored.get(`${name}`) ?? (stored ? JSON.parse(stored) : undefined);
  }

  /**
   * @param {string | number} name
   * @param {T | undefined} value
   */
  set(name, value) {
    this.#unstored.delete(`${name}`);
    if (value === undefined) return this.#storage.removeItem(this.#prefix + name);
    try {
      this.#storage.setItem(this.#prefix + name, JSON.stringify(value));
    } catch {
      this.#unstored.set(`${name}`, value);
    }
  }
}
