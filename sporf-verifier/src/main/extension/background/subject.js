/** Whom a site's responses are for. Signing in is no change; any other name after that is one, and so is none. */
export class Subject {
  /** @type {string | undefined} */
  #expected;
  /** @type {string | undefined} */
  #current;
  /** Remembered, since whoever swaps a cookie can swap it back. @type {string | undefined} */
  #stranger;

  /** @param {string | undefined} name from a verified response */
  see(name) {
    this.#expected ??= name;
    this.#current = name;
    if (name !== undefined && name !== this.#expected) {
      this.#stranger = name;
    }
  }

  /** The user meant the change. */
  accept() {
    this.#expected = this.#current;
    this.#stranger = undefined;
  }

  summary() {
    const hasChanged = this.#stranger !== undefined || this.#current !== this.#expected;
    return { name: this.#current, change: hasChanged ? { from: this.#expected, to: this.#stranger } : undefined };
  }
}
