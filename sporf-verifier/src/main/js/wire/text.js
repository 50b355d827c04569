// Strict readers for the protocol's text forms, and their writers.

import { latin1 } from './bytes.js';
import { malformed } from './rejection.js';

/** @import { Bytes } from './bytes.js' */

const MAX_NUMBER = 2n ** 53n;
const MAX_SHOWN = 300;
const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));
/** The Gregorian calendar repeats after this many milliseconds. */
const FOUR_CENTURIES = 146_097 * 86_400_000;

/** @param {Bytes} bytes */
export function toHex(bytes) {
  let hex = '';
  for (let i = 0; i < bytes.length; i++) {
    hex += HEX[bytes[i]];
  }
  return hex;
}

/**
 * @param {string} hex
 * @param {number} length in bytes
 */
export function parseHex(hex, length) {
  if (hex.length !== 2 * length || /[^0-9a-f]/.test(hex)) {
    throw malformed(`expected ${2 * length} lower-case hex digits`);
  }
  return new Uint8Array(length).map((_, i) => parseInt(hex.slice(2 * i, 2 * i + 2), 16));
}

/** @param {Bytes} bytes */
export function toBase64(bytes) {
  return btoa(bytes.reduce((text, byte) => text + String.fromCharCode(byte), ''));
}

/** @param {string} text */
export function parseBase64(text) {
  const bytes = text.length % 4 === 0 ? decodeBase64(text) : undefined;
  if (!bytes) {
    throw malformed('expected padded standard base64');
  }
  return bytes;
}

/**
 * Takes standard base64 with all of its padding or none.
 *
 * @param {string} text
 */
export function decodeBase64(text) {
  try {
    // atob would skip white space.
    return /[^A-Za-z0-9+/=]/.test(text) ? undefined : latin1(atob(text));
  } catch {
    return undefined;
  }
}

/** @param {string} digits */
export function parseNumber(digits) {
  if (!/^[0-9]{1,16}$/.test(digits) || BigInt(digits) > MAX_NUMBER) {
    throw malformed('expected a whole number from 0 to 2^53');
  }
  return Number(digits);
}

/**
 * Decodes percent-encoded UTF-8. A plus sign is a plus sign.
 *
 * @param {string} encoded
 */
export function percentDecode(encoded) {
  if (/[\x7f-\uffff]/.test(encoded)) {
    throw malformed('expected percent-encoded ASCII');
  }
  try {
    return decodeURIComponent(encoded);
  } catch {
    throw malformed('expected percent-encoded UTF-8');
  }
}

/**
 * Makes a stranger's text safe for a terminal or a log: short, and without control characters.
 *
 * @param {string} text
 */
export function printable(text) {
  const shown = [...text.slice(0, 2 * MAX_SHOWN)].slice(0, MAX_SHOWN).join('');
  const escaped = shown.replace(/[\p{Cc}\p{Cf}]/gu, (c) => `\\u${c.codePointAt(0)?.toString(16).padStart(4, '0')}`);
  return shown.length < text.length ? `${escaped}...` : escaped;
}

/**
 * An instant in ISO 8601. The protocol's numbers reach further than a Date does, so the year is counted apart.
 *
 * @param {number} unixMillis
 */
export function toInstant(unixMillis) {
  const rest = unixMillis % FOUR_CENTURIES;
  const date = new Date(rest);
  const year = date.getUTCFullYear() + 400 * Math.round((unixMillis - rest) / FOUR_CENTURIES);
  return `${year > 9999 ? '+' : ''}${year}${date.toISOString().slice(4).replace('.000', '')}`;
}
