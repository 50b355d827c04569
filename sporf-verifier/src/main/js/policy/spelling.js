// Reads a policy's words and values as people type and paste them.

import { authorityOf, MAX_PORT } from '../http/target.js';
import { malformed } from '../wire/rejection.js';
import { parseBase64, printable } from '../wire/text.js';

/** @import { JsonValue } from '../wire/json-value.js' */

/**
 * From the weakest to the strongest.
 *
 * @type {readonly import('./policy.js').Root[]}
 */
export const ROOTS = ['software', 'first-use', 'tpm', 'confidential-vm'];

const MAX_SECONDS = 1_000_000_000;
const BEGIN = '-----BEGIN PUBLIC KEY-----';
const END = '-----END PUBLIC KEY-----';
const SPACE_IN_KEY = /[\t\n\v\f\r\u180e\p{Zs}]/gu;
const ORIGIN = /^(https?):\/\/([a-z0-9._-]+|\[[0-9a-f:.]+\])(?::([0-9]{1,5}))?\/?$/;
// tpm2_pcrread prints the prefix.
const PCR_VALUE = /^(?:0x)?([0-9a-f]{64})$/;
// The kernel may put a type first, as in verity:sha256.
const DIGEST = /^([a-z][a-z0-9:_-]{0,63}):([0-9a-f]{0,256})$/;
const DIGITS = new Map(Object.entries({ md5: 32, sha1: 40, sha224: 56, sha256: 64, sha384: 96, sha512: 128 }));

/**
 * A field that is skipped could be a check that the author relies on.
 *
 * @param {JsonValue} json
 * @param {string[]} known
 */
export function refuseUnknownFields(json, known) {
  for (const [name, value] of json.fields()) {
    if (!known.includes(name)) {
      throw value.malformed(unknown('field', name, known));
    }
  }
}

/**
 * @template {string} T
 * @param {JsonValue} json
 * @param {string} what
 * @param {readonly T[]} known
 */
export function oneOf(json, what, known) {
  const text = json.text();
  const word = known.find((candidate) => candidate === text);
  if (word === undefined) {
    throw json.malformed(unknown(what, text, known));
  }
  return word;
}

/**
 * Gives an origin its one spelling: lower case, and without a default port.
 *
 * @param {string} text
 */
export function parseOrigin(text) {
  const [, scheme, host, port] = ORIGIN.exec(fold(text)) ?? [];
  if (!scheme) {
    throw malformed(
      `"${printable(text)}" is not an origin such as https://shop.example: a scheme, an ASCII host and perhaps a ` +
        'port, with no path or wildcard',
    );
  } else if (Number(port) === 0 || Number(port) > MAX_PORT) {
    throw malformed(`the port of "${printable(text)}" is not from 1 to ${MAX_PORT}`);
  }
  return `${scheme}://${authorityOf(scheme, host, port)}`;
}

/** @param {string} text */
export function parsePcrValue(text) {
  const value = PCR_VALUE.exec(fold(text));
  if (!value) {
    throw malformed("expected a PCR's value in the SHA-256 bank, which is 64 hex digits");
  }
  return value[1];
}

/** @param {string} text */
export function parseDigest(text) {
  const [digest, algorithm, hex] = DIGEST.exec(fold(text)) ?? [];
  if (!digest) {
    throw malformed('expected a digest with its algorithm, such as "sha256:<64 hex digits>"');
  }
  const expected = DIGITS.get(algorithm) ?? hex.length;
  if (hex.length !== expected) {
    throw malformed(`a ${algorithm} digest has ${expected} hex digits, not ${hex.length}`);
  }
  return digest;
}

/**
 * Reads PEM, or the base64 inside it.
 *
 * @param {string} text
 */
export function parseKeyText(text) {
  const base64 = withoutArmour(text).replace(SPACE_IN_KEY, '');
  if (!base64) {
    throw malformed('the key is empty');
  }
  return parseBase64(base64);
}

/** @param {string} text */
function withoutArmour(text) {
  const begin = text.indexOf(BEGIN);
  if (begin < 0) {
    if (text.includes('-----BEGIN ')) {
      throw malformed(`expected a PEM block that starts with ${BEGIN}`);
    }
    return text;
  }
  const end = text.indexOf(END, begin + BEGIN.length);
  if (end < 0) {
    throw malformed(`the PEM block is cut short: ${END} is missing`);
  } else if (text.includes(BEGIN, end)) {
    throw malformed('expected one public key, but there are several');
  }
  return text.slice(begin + BEGIN.length, end);
}

/**
 * In lower case, without the white space around it.
 *
 * @param {string} text
 */
function fold(text) {
  let start = 0;
  let end = text.length;
  while (start < end && isWhiteSpace(text[start])) {
    start++;
  }
  while (start < end && isWhiteSpace(text[end - 1])) {
    end--;
  }
  return text.slice(start, end).toLowerCase();
}

/**
 * As Java sees it, so that both verifiers take the same policies: with the ASCII separators, without no-break spaces.
 *
 * @param {string} character
 */
function isWhiteSpace(character) {
  return '\x1c\x1d\x1e\x1f'.includes(character) || /[^\S\u00a0\u2007\u202f\ufeff]/.test(character);
}

/**
 * @param {string} what
 * @param {string} word
 * @param {readonly string[]} known
 */
function unknown(what, word, known) {
  const hint = known.length === 0 ? 'there are none' : printable(`known are ${known.join(', ')}`);
  return `unknown ${what} "${printable(word)}"; ${hint}`;
}

/**
 * A file that claims an older version must mean the same to the verifiers of that version.
 *
 * @param {number} since
 * @param {number} version
 * @param {JsonValue} object
 * @param {string} field
 */
export function refuseBefore(since, version, object, field) {
  if (version < since && object.find(field)) {
    throw object.get(field).malformed(`this field needs "version": ${since}`);
  }
}

/** @param {JsonValue} json */
export function readSeconds(json) {
  const seconds = json.number();
  if (seconds < 1 || seconds > MAX_SECONDS) {
    throw json.malformed(`expected from 1 to ${MAX_SECONDS} seconds`);
  }
  return seconds;
}
