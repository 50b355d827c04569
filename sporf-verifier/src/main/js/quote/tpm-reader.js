import { malformed } from '../wire/rejection.js';

/** @import { Bytes } from '../wire/bytes.js' */

/** Reads one TPM structure from a stranger's bytes. */
export class TpmReader {
  #structure;
  #rest;

  /**
   * @param {string} structure
   * @param {Bytes} bytes
   */
  constructor(structure, bytes) {
    this.#structure = structure;
    this.#rest = bytes;
  }

  /** @param {1 | 2 | 4} width in bytes */
  unsigned(width) {
    return this.bytes(width).reduce((value, byte) => 256 * value + byte, 0);
  }

  /** @param {number} length */
  bytes(length) {
    if (length > this.#rest.length) {
      throw malformed(`the ${this.#structure} is cut short`);
    }
    const bytes = this.#rest.subarray(0, length);
    this.#rest = this.#rest.subarray(length);
    return bytes;
  }

  /** A TPM2B: a 16-bit size, then that many bytes. */
  sized() {
    return this.bytes(this.unsigned(2));
  }

  end() {
    if (this.#rest.length > 0) {
      throw malformed(`the ${this.#structure} has ${this.#rest.length} bytes left over`);
    }
  }
}
