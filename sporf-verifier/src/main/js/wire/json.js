// JSON.parse keeps the last of two fields with one name and rounds numbers, so two verifiers could read one text
// differently. This parser does neither, and has the limits of the Java one.

import { JsonValue, Numeral } from './json-value.js';
import { malformed } from './rejection.js';
import { printable } from './text.js';

/** @import { Content } from './json-value.js' */

const MAX_DEPTH = 32;
const MAX_VALUES = 2_000_000;
const MAX_NAME_LENGTH = 50_000;
const MAX_DIGITS = 1000;

const SPACE = /[ \t\r\n]*/y;
const LITERAL = /true|false|null/y;
const NUMBER = /-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?/y;
const PLAIN_CHARACTERS = /[^"\\]*/y;

/** @param {string} text */
export function parseJson(text) {
  return new Parser(text).document();
}

/**
 * Reads what a caller handed over: JSON text, perhaps with a byte-order mark, or what JSON.parse made of it.
 *
 * @param {unknown} document
 */
export function readDocument(document) {
  return parseJson(typeof document === 'string' ? document.replace(/^\uFEFF/, '') : stringify(document));
}

/** @param {unknown} document */
function stringify(document) {
  try {
    return JSON.stringify(document) ?? '';
  } catch (error) {
    throw malformed(`not JSON: ${printable(String(error))}`);
  }
}

class Parser {
  #text;
  #at = 0;
  #values = 0;

  /** @param {string} text */
  constructor(text) {
    this.#text = text;
  }

  document() {
    const document = this.#value('', 0);
    this.#take(SPACE);
    if (this.#at < this.#text.length) {
      throw this.#notJson('text after the end');
    }
    return document;
  }

  /**
   * @param {string} path
   * @param {number} depth
   * @returns {JsonValue}
   */
  #value(path, depth) {
    if (depth > MAX_DEPTH || ++this.#values > MAX_VALUES) {
      throw malformed('the JSON is nested too deeply or has too many values');
    }
    return new JsonValue(this.#content(path, depth), path);
  }

  /**
   * @param {string} path
   * @param {number} depth
   * @returns {Content}
   */
  #content(path, depth) {
    if (this.#skip('"')) {
      return this.#string();
    } else if (this.#skip('{')) {
      return this.#fields(path, depth);
    } else if (this.#skip('[')) {
      return this.#items(path, depth);
    }
    const literal = this.#take(LITERAL);
    return literal ? JSON.parse(literal) : this.#numeral();
  }

  /**
   * @param {string} path
   * @param {number} depth
   */
  #fields(path, depth) {
    /** @type {Map<string, JsonValue>} */
    const fields = new Map();
    while (!this.#skip('}')) {
      if (fields.size > 0) {
        this.#expect(',');
      }
      const name = this.#name();
      if (fields.has(name)) {
        throw this.#notJson(`the field "${printable(name)}" is repeated`);
      }
      this.#expect(':');
      fields.set(name, this.#value(path ? `${path}.${name}` : name, depth + 1));
    }
    return fields;
  }

  /**
   * @param {string} path
   * @param {number} depth
   */
  #items(path, depth) {
    /** @type {JsonValue[]} */
    const items = [];
    while (!this.#skip(']')) {
      if (items.length > 0) {
        this.#expect(',');
      }
      items.push(this.#value(`${path}[${items.length}]`, depth + 1));
    }
    return items;
  }

  #name() {
    this.#expect('"');
    const name = this.#string();
    if (name.length > MAX_NAME_LENGTH) {
      throw this.#notJson("a field's name is too long");
    }
    return name;
  }

  /** @returns {string} */
  #string() {
    const start = this.#at - 1;
    this.#take(PLAIN_CHARACTERS);
    while (this.#text[this.#at] === '\\') {
      this.#at += 2;
      this.#take(PLAIN_CHARACTERS);
    }
    try {
      return JSON.parse(this.#text.slice(start, ++this.#at));
    } catch {
      this.#at = start;
      throw this.#notJson('a string is not closed, or holds a control character or a broken escape');
    }
  }

  #numeral() {
    const text = this.#take(NUMBER);
    if (!text) {
      throw this.#notJson('expected a value');
    } else if (text.replace(/[^0-9]/g, '').length > MAX_DIGITS) {
      throw this.#notJson('a number is too long');
    }
    return new Numeral(text);
  }

  /** @param {RegExp} sticky */
  #take(sticky) {
    sticky.lastIndex = this.#at;
    const text = sticky.exec(this.#text)?.[0] ?? '';
    this.#at += text.length;
    return text;
  }

  /** @param {string} character */
  #skip(character) {
    this.#take(SPACE);
    const found = this.#text[this.#at] === character;
    if (found) {
      this.#at++;
    }
    return found;
  }

  /** @param {string} character */
  #expect(character) {
    if (!this.#skip(character)) {
      throw this.#notJson(`expected '${character}'`);
    }
  }

  /** @param {string} problem */
  #notJson(problem) {
    return malformed(`not JSON at line ${this.#text.slice(0, this.#at).split('\n').length}: ${problem}`);
  }
}
