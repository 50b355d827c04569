import { isCustomary, isExempt } from '../../js/http/binding.js';
import { utf8 } from '../../js/wire/bytes.js';
import { sha256 } from '../../js/wire/sha256.js';
import { toHex } from '../../js/wire/text.js';

/** These change with each request, or steer one, and would make the same client look like a new one. */
const NAME_NO_ONE = /[cx]srf|^(alt-used|idempotency-key|if-.*|range)$|method/;

/** All that a request has which may say who sent it: each cookie, and every field that is not known to say nothing. */
export class Credentials {
  /** A field by its name, and a cookie by its name and an equals sign. @type {Map<string, string>} */
  #values = new Map();

  /** @param {import('../../js/http/exchange.js').Fields} fields */
  static of(fields) {
    const found = new Credentials();
    for (const [name, value] of fields) {
      if (name !== 'cookie' && !isCustomary(name) && !isExempt(name, 'GET') && !NAME_NO_ONE.test(name)) {
        found.#values.set(name, value);
      }
    }
    for (const pair of fields.get('cookie')?.match(/[^;\s][^;]*/g) ?? []) {
      const earlier = found.#values.get(nameOf(pair));
      found.#values.set(nameOf(pair), earlier === undefined ? pair.trim() : `${earlier};${pair.trim()}`);
    }
    return found;
  }

  get isEmpty() {
    return this.#values.size === 0;
  }

  get hasAuthorization() {
    return this.#values.has('authorization');
  }

  /**
   * What Firefox will send once it has taken these lines of `Set-Cookie`.
   *
   * @param {string[]} setCookies
   */
  with(setCookies) {
    const next = new Credentials();
    next.#values = new Map(this.#values);
    setCookies.map((line) => line.split(';')[0]).forEach((pair) => next.#values.set(nameOf(pair), pair.trim()));
    return next;
  }

  /** @param {Credentials} other */
  includes(other) {
    return [...other.#values].every(([name, value]) => this.#values.get(name) === value);
  }

  digest(path = '') {
    const sorted = [...this.#values.keys()].sort().map((name) => [name, this.#values.get(name)]);
    return toHex(sha256(utf8(JSON.stringify([path, sorted]))));
  }
}

/** @param {string} pair */
function nameOf(pair) {
  return `${pair.split('=')[0].trim()}=`;
}
