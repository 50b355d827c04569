import { malformed } from '../wire/rejection.js';

/** A position in a field's value. */
export class FieldCursor {
  #text;
  #at = 0;

  /** @param {string} text */
  constructor(text) {
    this.#text = text;
  }

  /** The next character; empty at the end. */
  peek() {
    return this.#text.charAt(this.#at);
  }

  /**
   * Steps over the character if it comes next.
   *
   * @param {string} character
   */
  skip(character) {
    const found = this.peek() === character;
    if (found) {
      this.#at++;
    }
    return found;
  }

  /**
   * Steps over what must come next.
   *
   * @param {RegExp} sticky
   * @param {string} description
   */
  take(sticky, description) {
    sticky.lastIndex = this.#at;
    const match = sticky.exec(this.#text);
    if (!match) {
      throw this.expected(description);
    }
    this.#at = sticky.lastIndex;
    return match;
  }

  /** @param {string} characters */
  skipAny(characters) {
    while (this.peek() && characters.includes(this.peek())) {
      this.#at++;
    }
  }

  /** @param {string} description */
  expected(description) {
    return malformed(`expected ${description} at character ${this.#at + 1}`);
  }
}
