// The fields Sporf-Puzzle and Sporf-Solution.

import { bytesOf, parseDictionary } from '../http/structured-fields.js';
import { concat, equal, str, u64 } from '../wire/bytes.js';
import { malformed } from '../wire/rejection.js';
import { toBase64 } from '../wire/text.js';
import { MAX_BITS } from './rounds.js';
import { solve } from './solver.js';

/**
 * @import { Bytes } from '../wire/bytes.js'
 * @typedef {{ encoded: Bytes, nonce: Bytes, bits: number, tag: Bytes }} Challenge
 */


const MAX_FIELD_LENGTH = 2048;
const CLIENT_NONCE_BYTES = 16;

/** Of the nonce, the expiry, `Q`, `D` and the tag. */
const LENGTHS = [16, 8, 1, 8, 32];

/**
 * @param {string} field the value of `Sporf-Puzzle`
 * @returns {Challenge}
 */
export function parseChallenge(field) {
  if (field.length > MAX_FIELD_LENGTH) {
    throw malformed(`expected a field of at most ${MAX_FIELD_LENGTH} characters`);
  }
  const member = parseDictionary(field).get('challenge');
  if (!member) {
    throw malformed('expected a byte sequence named "challenge"');
  }
  const encoded = bytesOf(member);
  const [nonce, expiry, [bits], slack, tag] = split(encoded);
  if (bits > MAX_BITS || numberOf(slack) >= 1n << BigInt(bits) || numberOf(expiry) >= 1n << 63n) {
    throw malformed(`expected a Q of at most ${MAX_BITS}, a D below 2^Q, and an expiry below 2^63`);
  }
  return { encoded, nonce, bits, tag };
}

/**
 * The value of `Sporf-Solution`. It takes about `2^bits` hashes.
 *
 * @param {Challenge} challenge
 * @param {AbortSignal} signal
 * @param {Bytes} [clientNonce]
 */
export async function solutionOf({ encoded, nonce, bits, tag }, signal, clientNonce = newNonce()) {
  const x = await solve({ prefix: enc('aura', tag, nonce, clientNonce), bits }, signal);
  return `challenge=:${toBase64(encoded)}:, aura=:${toBase64(enc(clientNonce, u64(x)))}:`;
}

function newNonce() {
  return crypto.getRandomValues(new Uint8Array(CLIENT_NONCE_BYTES));
}

/** @param {(Bytes | string)[]} fields */
function enc(...fields) {
  return concat(...fields.map(str));
}

/** @param {Bytes} encoded */
function split(encoded) {
  let end = 0;
  const fields = LENGTHS.map((length) => encoded.slice(end + 4, (end += 4 + length)));
  if (encoded.length !== end || !equal(enc(...fields), encoded)) {
    throw malformed(`expected a challenge with fields of ${LENGTHS.join(', ')} bytes`);
  }
  return fields;
}

/** @param {Bytes} eightBytes */
function numberOf(eightBytes) {
  return new DataView(eightBytes.buffer).getBigUint64(0);
}
