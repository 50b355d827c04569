// The dictionaries of RFC 9651, parsed strictly and in one pass.

import { malformed } from '../wire/rejection.js';
import { readBareItem, TRUE } from './bare-item.js';
import { FieldCursor } from './field-cursor.js';

/**
 * @import { BareItem } from './bare-item.js'
 * @typedef {Map<string, BareItem>} ItemParameters
 * @typedef {{ value: BareItem, parameters: ItemParameters }} Item
 * @typedef {{ items: Item[], parameters: ItemParameters }} InnerList
 * @typedef {Item | InnerList} Member
 */

const MAX_LENGTH = 64 << 10;
const KEY = /[a-z*][a-z0-9_\-.*]*/y;

/**
 * The members in order. A repeated key keeps its first place and its last value.
 *
 * @param {string} field all of its lines, joined with commas
 */
export function parseDictionary(field) {
  if (field.length > MAX_LENGTH) {
    throw malformed(`expected a field of at most ${MAX_LENGTH} characters`);
  }
  const cursor = new FieldCursor(field);
  /** @type {Map<string, Member>} */
  const members = new Map();
  cursor.skipAny(' ');
  while (cursor.peek()) {
    if (members.size > 0) {
      cursor.take(/,[ \t]*/y, "','");
    }
    const key = readKey(cursor);
    members.set(key, cursor.skip('=') ? readMember(cursor) : { value: TRUE, parameters: readParameters(cursor) });
    cursor.skipAny(' \t');
  }
  return members;
}

/**
 * The canonical form, parameters included.
 *
 * @param {Member} member
 * @returns {string}
 */
export function serialize(member) {
  let text = 'items' in member ? `(${member.items.map(serialize).join(' ')})` : member.value.text;
  for (const [key, value] of member.parameters) {
    text += value.text === TRUE.text ? `;${key}` : `;${key}=${value.text}`;
  }
  return text;
}

/** @param {Member} member */
export function bytesOf(member) {
  if ('value' in member && member.value.type === 'bytes') {
    return member.value.value;
  }
  throw malformed('expected base64 between colons');
}

/** @param {FieldCursor} cursor */
function readMember(cursor) {
  return cursor.skip('(') ? readInnerList(cursor) : readItem(cursor);
}

/** @param {FieldCursor} cursor */
function readInnerList(cursor) {
  const items = [];
  cursor.skipAny(' ');
  while (!cursor.skip(')')) {
    items.push(readItem(cursor));
    cursor.take(/ +|(?=\))/y, "a space or ')'");
  }
  return { items, parameters: readParameters(cursor) };
}

/** @param {FieldCursor} cursor */
function readItem(cursor) {
  return { value: readBareItem(cursor), parameters: readParameters(cursor) };
}

/** @param {FieldCursor} cursor */
function readParameters(cursor) {
  /** @type {ItemParameters} */
  const parameters = new Map();
  while (cursor.skip(';')) {
    cursor.skipAny(' ');
    const key = readKey(cursor);
    parameters.set(key, cursor.skip('=') ? readBareItem(cursor) : TRUE);
  }
  return parameters;
}

/** @param {FieldCursor} cursor */
function readKey(cursor) {
  return cursor.take(KEY, 'a lower-case key')[0];
}
