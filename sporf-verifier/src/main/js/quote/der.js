import { malformed } from '../wire/rejection.js';

/** @import { Bytes } from '../wire/bytes.js' */

export const INTEGER = 0x02;
export const BIT_STRING = 0x03;
export const OBJECT_ID = 0x06;
export const SEQUENCE = 0x30;

/**
 * Cuts DER into its elements, one level deep.
 *
 * @param {Bytes} der of less than 64 KiB
 */
export function elements(der) {
  const found = [];
  for (let at = 0; at < der.length; ) {
    const { length, start } = readLength(der, at + 1);
    if (!(start + length <= der.length)) {
      throw notDer();
    }
    found.push({ tag: der[at], content: der.subarray(start, start + length) });
    at = start + length;
  }
  return found;
}

/**
 * The contents of elements that have exactly these tags.
 *
 * @param {Bytes} der
 * @param {number[]} tags
 */
export function contents(der, ...tags) {
  const found = elements(der);
  if (found.length !== tags.length || found.some(({ tag }, i) => tag !== tags[i])) {
    throw notDer();
  }
  return found.map(({ content }) => content);
}

export function notDer() {
  return malformed('the attestation key is not a DER SubjectPublicKeyInfo');
}

/**
 * Takes only a length's shortest form.
 *
 * @param {Bytes} der
 * @param {number} at
 */
function readLength(der, at) {
  if (der[at] < 0x80) {
    return { length: der[at], start: at + 1 };
  } else if (der[at] === 0x81 && der[at + 1] >= 0x80) {
    return { length: der[at + 1], start: at + 2 };
  } else if (der[at] === 0x82 && der[at + 1] > 0) {
    return { length: 256 * der[at + 1] + der[at + 2], start: at + 3 };
  }
  throw notDer();
}
