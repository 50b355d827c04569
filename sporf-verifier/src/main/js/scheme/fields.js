import { bitLength, byteLength, modInverse } from '../arithmetic/modular.js';
import { toBigInt } from '../arithmetic/numbers.js';
import { equal, utf8 } from '../wire/bytes.js';
import { Rejection } from '../wire/rejection.js';

/** @import { Bytes } from '../wire/bytes.js' */

/**
 * @param {boolean} condition
 * @param {string} name of the value
 * @param {string} otherwise what is then wrong with it
 */
export function demand(condition, name, otherwise) {
  if (!condition) {
    throw new Rejection('bad-signature', `${name} ${otherwise}`);
  }
}

/** Reads fields of fixed width. A value out of range is rejected, and never reduced. */
export class Fields {
  #rest;
  #prefixed;

  /**
   * @param {Bytes} bytes
   * @param {'prefixed' | 'joined'} layout a key's fields each follow their length, and a signature's do not
   */
  constructor(bytes, layout) {
    this.#rest = bytes;
    this.#prefixed = layout === 'prefixed';
  }

  /**
   * @param {string} name
   * @param {number} width
   */
  bytes(name, width) {
    if (this.#prefixed) {
      demand(this.#length(name) === width, name, 'has the wrong length');
    }
    return this.#take(name, width);
  }

  /**
   * The next field, whatever its length, as fields of its own.
   *
   * @param {string} name
   */
  nested(name) {
    return new Fields(this.#take(name, this.#length(name)), 'prefixed');
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  expect(name, text) {
    demand(equal(this.bytes(name, text.length), utf8(text)), name, 'is another');
  }

  /**
   * From 0 to `bound - 1`, in the bound's width.
   *
   * @param {string} name
   * @param {bigint} bound
   */
  below(name, bound) {
    const value = toBigInt(this.bytes(name, byteLength(bound)));
    demand(value < bound, name, 'is too large');
    return value;
  }

  /**
   * @param {string} name
   * @param {bigint} bound
   */
  positiveBelow(name, bound) {
    const value = this.below(name, bound);
    demand(value > 0n, name, 'is zero');
    return value;
  }

  /**
   * A unit other than 1.
   *
   * @param {string} name
   * @param {bigint} modulus
   */
  unit(name, modulus) {
    const value = this.positiveBelow(name, modulus);
    demand(value !== 1n, name, 'is one');
    demand(modInverse(value, modulus) !== undefined, name, 'is not a unit');
    return value;
  }

  /**
   * An odd number of exactly so many bits.
   *
   * @param {string} name
   * @param {number} bits
   */
  odd(name, bits) {
    const value = toBigInt(this.bytes(name, Math.ceil(bits / 8)));
    demand(bitLength(value) >= bits, name, 'has too few bits');
    demand(bitLength(value) <= bits, name, 'has too many bits');
    demand(value % 2n === 1n, name, 'is even');
    return value;
  }

  /** @param {string} name */
  end(name) {
    demand(this.#rest.length === 0, name, 'is too long');
  }

  /** @param {string} name */
  #length(name) {
    return Number(toBigInt(this.#take(name, 4)));
  }

  /**
   * @param {string} name
   * @param {number} length
   */
  #take(name, length) {
    demand(length <= this.#rest.length, name, 'is cut short');
    const taken = this.#rest.subarray(0, length);
    this.#rest = this.#rest.subarray(length);
    return taken;
  }
}
