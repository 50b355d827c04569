import { importEnvelopeKey } from '../envelope/envelope.js';
import { PolicyError, requireWebCrypto } from '../policy/policy.js';
import { parseKeyText, refuseUnknownFields } from '../policy/spelling.js';
import { utf8 } from '../wire/bytes.js';
import { malformed, Rejection } from '../wire/rejection.js';
import { sha256 } from '../wire/sha256.js';
import { toHex } from '../wire/text.js';

/**
 * @import { Envelope, EnvelopeKey } from '../envelope/envelope.js'
 * @import { Bytes } from '../wire/bytes.js'
 * @import { JsonValue } from '../wire/json-value.js'
 */

/**
 * @typedef {object} Pin
 * @property {string | readonly string[]} [publisher] the public keys that sign the policy, as PEM
 * @property {number} [threshold] how many of them must have signed; one by default
 */

const MAX_KEYS = 16;

/**
 * Refuses options that would leave a policy less protected than its caller thinks.
 *
 * @param {Pin} pin
 * @returns {boolean} whether there is a pin
 */
export function checkPin({ publisher, threshold }) {
  if (publisher === undefined) {
    if (threshold !== undefined) {
      throw new TypeError('The option threshold needs the option publisher');
    }
    return false;
  }
  const texts = [publisher].flat();
  if (texts.length === 0 || !texts.every((text) => typeof text === 'string' && text.trim())) {
    throw new TypeError('The option publisher must be the PEM text of a public key, or an array of them');
  } else if (threshold !== undefined && !(Number.isInteger(threshold) && threshold > 0)) {
    throw new TypeError('The option threshold must be a whole number from 1');
  }
  return true;
}

/**
 * @param {Pin} pin that has passed {@link checkPin}
 * @throws {PolicyError}
 */
export async function readPin({ publisher = [], threshold = 1 }) {
  requireWebCrypto();
  const blocks = [publisher].flat().flatMap((text) => text.match(/-----BEGIN [^]*?(?=-----BEGIN |$)/g) ?? text);
  try {
    return await Publishers.of(blocks.map(parseKeyText), threshold);
  } catch (error) {
    throw error instanceof Rejection ? new PolicyError(`its publishers cannot be read: ${error.detail}`) : error;
  }
}

/** Keys, and how many of them must sign. Their order does not matter, nor does one that is given twice. */
export class Publishers {
  /**
   * @param {readonly EnvelopeKey[]} keys each once
   * @param {number} threshold
   */
  constructor(keys, threshold) {
    this.keys = keys;
    this.threshold = threshold;
    this.id = toHex(sha256(utf8([threshold, ...keys.map(({ id }) => id).sort()].join(' '))));
  }

  /**
   * @param {Bytes[]} spkis
   * @param {number} threshold
   */
  static async of(spkis, threshold) {
    const distinct = [...new Map(spkis.map((spki) => [toHex(spki), spki])).values()];
    if (distinct.length > MAX_KEYS) {
      throw malformed(`expected at most ${MAX_KEYS} keys`);
    } else if (threshold < 1 || threshold > distinct.length) {
      throw malformed(`the threshold is ${threshold}, but must be from 1 to the number of different keys, ${distinct.length}`);
    }
    return new Publishers(await Promise.all(distinct.map(importEnvelopeKey)), threshold);
  }

  /** @param {JsonValue} json one side of a handover */
  static read(json) {
    refuseUnknownFields(json, ['keys', 'threshold']);
    return Publishers.of(json.get('keys').items().map((key) => key.base64()), json.get('threshold').number());
  }

  /** @param {Envelope} envelope */
  async haveSigned(envelope) {
    return (await envelope.signers(this.keys)).length >= this.threshold;
  }

  toString() {
    const ids = this.keys.map(({ id }) => id.slice(0, 16)).join(', ');
    return this.keys.length === 1 ? `the key ${ids}` : `${this.threshold} of the keys ${ids}`;
  }
}
