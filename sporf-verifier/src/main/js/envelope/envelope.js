// DSSE envelopes, signed with ECDSA P-256 and SHA-256.

import { toBytes } from '../arithmetic/numbers.js';
import { importPoint, verifies, WIDTH } from '../quote/p256.js';
import { readPair } from '../signer/der-pair.js';
import { concat, utf8 } from '../wire/bytes.js';
import { parseJson } from '../wire/json.js';
import { malformed } from '../wire/rejection.js';
import { sha256 } from '../wire/sha256.js';
import { decodeBase64, printable, toHex } from '../wire/text.js';

/**
 * @import { Bytes } from '../wire/bytes.js'
 * @import { JsonValue } from '../wire/json-value.js'
 */

/** @typedef {{ id: string, key: CryptoKey }} EnvelopeKey whose `id` is the hash of its SubjectPublicKeyInfo, in hex */

const MAX_SIGNATURES = 32;

/** What precedes an uncompressed point. With no other form, a key has one id to be counted and revoked by. */
const P256_SPKI = '3059301306072a8648ce3d020106082a8648ce3d030107034200';
const POINT_AT = P256_SPKI.length / 2;

/**
 * @param {Bytes} spki
 * @returns {Promise<EnvelopeKey>}
 */
export async function importEnvelopeKey(spki) {
  const isP256 = toHex(spki.subarray(0, POINT_AT + 1)) === `${P256_SPKI}04`;
  const key = isP256 && (await importPoint(spki.subarray(POINT_AT)));
  if (!key) {
    throw malformed('expected an ECDSA P-256 public key');
  }
  return { id: toHex(sha256(spki)), key };
}

/** A payload and its signatures, none of which has been checked. */
export class Envelope {
  #type;
  #json;

  /**
   * @param {JsonValue} json
   * @param {string} type the only payload type that will do
   */
  constructor(json, type) {
    const stated = json.get('payloadType');
    if (stated.text() !== type) {
      throw stated.malformed(`expected ${type}, not ${printable(stated.text())}`);
    }
    const signatures = json.get('signatures').items();
    if (signatures.length > MAX_SIGNATURES) {
      throw json.get('signatures').malformed(`expected at most ${MAX_SIGNATURES}`);
    }
    this.#json = json;
    this.#type = type;
    this.signatures = signatures.map((signature) => signature.get('sig').parse(parseEitherBase64));
    /** Who is said to have signed. It is only a hint. */
    this.keyIds = signatures.flatMap((signature) => signature.find('keyid')?.text() ?? []);
    this.payload = json.get('payload').parse(parseEitherBase64);
  }

  /**
   * Those of the keys that have signed.
   *
   * @template {EnvelopeKey} K
   * @param {readonly K[]} keys
   */
  async signers(keys) {
    const message = concat(utf8(`DSSEv1 ${this.#type.length} ${this.#type} ${this.payload.length} `), this.payload);
    const signatures = this.signatures.flatMap(fixedWidth);
    const signers = [];
    for (const candidate of keys) {
      for (const signature of signatures) {
        if (await verifies(candidate.key, message, signature)) {
          signers.push(candidate);
          break;
        }
      }
    }
    return signers;
  }

  /** The payload as JSON. Read it only once its signatures have verified. */
  content() {
    return parseJson(decodeUtf8(this.payload));
  }

  /** Without the members that nobody reads. */
  toJSON() {
    const signatures = this.#json.get('signatures').items();
    return {
      payloadType: this.#type,
      payload: this.#json.get('payload').text(),
      signatures: signatures.map((each) => ({ keyid: each.find('keyid')?.text(), sig: each.get('sig').text() })),
    };
  }
}

/**
 * DSSE allows the URL-safe alphabet too.
 *
 * @param {string} text
 */
function parseEitherBase64(text) {
  const bytes = decodeBase64(text.replaceAll('-', '+').replaceAll('_', '/'));
  if (!bytes) {
    throw malformed('expected base64');
  }
  return bytes;
}

/**
 * A DER signature as WebCrypto takes it, or none. One that is damaged must not cost the others their effect.
 *
 * @param {Bytes} der
 */
function fixedWidth(der) {
  try {
    const pair = readPair(der);
    return pair.some((half) => half >> BigInt(8 * WIDTH)) ? [] : [concat(...pair.map((half) => toBytes(half, WIDTH)))];
  } catch {
    return [];
  }
}

/** @param {Bytes} bytes */
function decodeUtf8(bytes) {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw malformed('the payload is not UTF-8');
  }
}
