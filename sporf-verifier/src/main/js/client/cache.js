/**
 * A map that forgets what was used longest ago.
 *
 * @template V
 */
export class Cache {
  /** @type {Map<string, V>} */
  #entries = new Map();
  #capacity;

  /** @param {number} capacity */
  constructor(capacity) {
    this.#capacity = capacity;
  }

  /** @param {string} name */
  get(name) {
    const value = this.#entries.get(name);
    if (value !== undefined) {
      this.set(name, value);
    }
    return value;
  }

  /**
   * @param {string} name
   * @param {V} value
   */
  set(name, value) {
    this.#entries.delete(name);
    this.#entries.set(name, value);
    if (this.#entries.size > this.#capacity) {
      const [oldest] = this.#entries.keys();
      this.#entries.delete(oldest);
    }
    return value;
  }

  values() {
    return [...this.#entries.values()];
  }
}
