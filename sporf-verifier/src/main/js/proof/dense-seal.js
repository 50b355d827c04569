// A seal as it comes to a client that says which epoch it has.

import { u64, utf8 } from '../wire/bytes.js';
import { parseJson } from '../wire/json.js';
import { malformed } from '../wire/rejection.js';
import { sha256 } from '../wire/sha256.js';
import { parseHex, toHex } from '../wire/text.js';
import { pathsOf } from './merkle.js';
import { epochQualifyingData, readEpoch, readSeal, timeQualifyingData } from './proofs.js';

/**
 * @import { Bytes } from '../wire/bytes.js'
 * @import { Attestation, Epoch, Seal } from './proofs.js'
 */

const NAME_LENGTH = 8;

/**
 * The parameter `have`. Nothing rests on it: what is filled in from that epoch is checked as if it had been sent.
 *
 * @param {Epoch} epoch
 */
export function nameOf(epoch) {
  const { attestation, time } = epoch;
  const states = [attestation, time.attestation].map(stateOf);
  const quoted = [epochQualifyingData(epoch), timeQualifyingData(time), attestation.attest, attestation.signature];
  return [sha256(...quoted, ...states), ...states].map((hash) => toHex(hash.subarray(0, NAME_LENGTH))).join('');
}

/**
 * Reads the answer to a request for these leaves, in either form, since a server may not know the dense one.
 *
 * @param {Bytes} answer
 * @param {number[]} leaves
 * @param {Epoch} [held] the one that the request named
 * @returns {Seal}
 */
export function readSealAnswer(answer, leaves, held) {
  const { text, hashes } = split(answer);
  if (!hashes) {
    return readSeal(parseJson(text));
  }
  const epoch = text ? readEpoch(parseJson(text), held) : held;
  if (!epoch) {
    throw malformed('the seal has no epoch');
  }
  return { epoch, leaves: pathsOf(epoch.size, leaves, hashes) };
}

/**
 * An answer's JSON, and what follows if it is dense.
 *
 * @param {Bytes} answer
 * @returns {{ text: string, hashes?: Bytes }}
 */
export function split(answer) {
  const decoder = new TextDecoder('utf-8', { ignoreBOM: answer[0] === 0 });
  // No JSON starts with a zero. The media type would not do, since the local proxy replaces it.
  if (answer[0] !== 0) {
    return { text: decoder.decode(answer) };
  }
  const start = 4 + answer.subarray(0, 4).reduce((length, byte) => 256 * length + byte);
  return { text: decoder.decode(answer.subarray(4, start)), hashes: answer.subarray(start) };
}

/** @param {Attestation} attestation */
function stateOf({ machine, run, pcrs, logs: { boot, ima, application }, certificate }) {
  return sha256(
    parseHex(machine + run, (machine + run).length / 2),
    ...[...pcrs].flatMap(([number, value]) => [u64(number), value]),
    ...[u64(boot.count), boot.head ?? [], u64(ima.count), u64(application.count), application.head ?? []],
    ...(certificate ? [certificate.payload, ...certificate.keyIds.map(utf8), ...certificate.signatures] : []),
  );
}
