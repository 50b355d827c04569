// RFC 9651, sections 4.2.3.1 and 4.2.4 to 4.2.10.

import { utf8 } from '../wire/bytes.js';
import { decodeBase64, percentDecode, toBase64 } from '../wire/text.js';

/**
 * @import { Bytes } from '../wire/bytes.js'
 * @import { FieldCursor } from './field-cursor.js'
 */

/**
 * A value in a structured field. `text` is its canonical form; only what a verifier reads has a `value`.
 *
 * @typedef {{ type: 'integer', text: string, value: number }
 *   | { type: 'decimal', text: string, places: number }
 *   | { type: 'string', text: string, value: string }
 *   | { type: 'bytes', text: string, value: Bytes }
 *   | { type: 'token' | 'boolean' | 'date' | 'display-string', text: string }} BareItem
 */

/**
 * What a key without a value stands for.
 *
 * @type {BareItem}
 */
export const TRUE = { type: 'boolean', text: '?1' };

const NUMBER = /-?(?:[0-9]{1,12}\.([0-9]{1,3})(?![0-9])|[0-9]{1,15}(?![0-9.]))/y;
const DATE = /@(-?[0-9]{1,15})(?![0-9.])/y;
const STRING = /"((?:[ !#-[\]-~]|\\["\\])*)"/y;
const TOKEN = /[A-Za-z*][A-Za-z0-9!#$%&'*+\-.^_`|~:/]*/y;
const BYTES = /:([^:]*):/y;
const BOOLEAN = /\?[01]/y;
const DISPLAY_STRING = /%"((?:[ !#$&-~]|%[0-9a-f]{2})*)"/y;

/**
 * @param {FieldCursor} cursor
 * @returns {BareItem}
 */
export function readBareItem(cursor) {
  switch (cursor.peek()) {
    case '"':
      return readString(cursor);
    case ':':
      return readBytes(cursor);
    case '?':
      return { type: 'boolean', text: cursor.take(BOOLEAN, '?0 or ?1')[0] };
    case '@':
      return { type: 'date', text: `@${Number(cursor.take(DATE, 'a date in whole seconds')[1])}` };
    case '%':
      return readDisplayString(cursor);
    default:
      return /[-0-9]/.test(cursor.peek())
        ? readNumber(cursor)
        : { type: 'token', text: cursor.take(TOKEN, 'a value')[0] };
  }
}

/**
 * @param {FieldCursor} cursor
 * @returns {BareItem}
 */
function readNumber(cursor) {
  const [written, fraction] = cursor.take(NUMBER, 'up to 15 digits, or up to 12 before a point and 3 after it');
  const value = Number(written);
  if (!fraction) {
    return { type: 'integer', text: String(value), value };
  }
  return { type: 'decimal', text: Number.isInteger(value) ? `${value}.0` : String(value), places: fraction.length };
}

/**
 * @param {FieldCursor} cursor
 * @returns {BareItem}
 */
function readString(cursor) {
  const [text, escaped] = cursor.take(STRING, 'printable ASCII between quotes');
  return { type: 'string', text, value: escaped.replace(/\\(.)/g, '$1') };
}

/**
 * @param {FieldCursor} cursor
 * @returns {BareItem}
 */
function readBytes(cursor) {
  const value = decodeBase64(cursor.take(BYTES, 'base64 between colons')[1]);
  if (!value) {
    throw cursor.expected('base64 between the colons that end');
  }
  return { type: 'bytes', text: `:${toBase64(value)}:`, value };
}

/**
 * @param {FieldCursor} cursor
 * @returns {BareItem}
 */
function readDisplayString(cursor) {
  const value = percentDecode(cursor.take(DISPLAY_STRING, 'a display string')[1]);
  return { type: 'display-string', text: `%"${Array.from(utf8(value), escape).join('')}"` };
}

/** @param {number} byte */
function escape(byte) {
  const character = String.fromCharCode(byte);
  return /[ !#$&-~]/.test(character) ? character : `%${byte.toString(16).padStart(2, '0')}`;
}
