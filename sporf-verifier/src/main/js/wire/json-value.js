import { located, malformed } from './rejection.js';
import { HASH_LENGTH } from './sha256.js';
import { parseBase64, parseHex, parseNumber, printable } from './text.js';

/** @typedef {Map<string, JsonValue> | JsonValue[] | string | boolean | Numeral | null} Content */

/** A number as it was written. */
export class Numeral {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }
}

/** A parsed JSON value that knows its place, so that a wrong type is reported by its path. */
export class JsonValue {
  #content;
  #path;

  /**
   * @param {Content} content
   * @param {string} path
   */
  constructor(content, path) {
    this.#content = content;
    this.#path = path;
  }

  /** @param {string} name */
  get(name) {
    const value = this.find(name);
    if (!value) {
      throw this.malformed(`"${name}" is missing`);
    }
    return value;
  }

  /**
   * A field that may be left out. JSON's `null` is a wrong type, not an absence.
   *
   * @param {string} name
   */
  find(name) {
    return this.fields().get(name);
  }

  /** @returns {ReadonlyMap<string, JsonValue>} */
  fields() {
    return this.#content instanceof Map ? this.#content : this.#expected('an object');
  }

  /** @returns {readonly JsonValue[]} */
  items() {
    return Array.isArray(this.#content) ? this.#content : this.#expected('an array');
  }

  text() {
    return typeof this.#content === 'string' ? this.#content : this.#expected('a string');
  }

  bool() {
    return typeof this.#content === 'boolean' ? this.#content : this.#expected('true or false');
  }

  /** A whole number from 0 to 2^53, written in digits alone. */
  number() {
    return this.#content instanceof Numeral ? this.#read(this.#content.text, parseNumber) : this.#expected('a number');
  }

  hash() {
    return this.parse((text) => parseHex(text, HASH_LENGTH));
  }

  base64() {
    return this.parse(parseBase64);
  }

  /**
   * Reads a string with a parser, whose complaint gains this value's place.
   *
   * @template T
   * @param {(text: string) => T} parser
   */
  parse(parser) {
    return this.#read(this.text(), parser);
  }

  /**
   * An error to throw about this value.
   *
   * @param {string} problem
   */
  malformed(problem) {
    return malformed(`${this.place()}: ${problem}`);
  }

  place() {
    return printable(this.#path) || 'the document';
  }

  /**
   * @template T
   * @param {string} text
   * @param {(text: string) => T} parser
   */
  #read(text, parser) {
    try {
      return parser(text);
    } catch (error) {
      throw located(error, this.place());
    }
  }

  /**
   * @param {string} type
   * @returns {never}
   */
  #expected(type) {
    throw this.malformed(`expected ${type}`);
  }
}
