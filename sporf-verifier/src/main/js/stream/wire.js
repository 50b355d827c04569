// What a signed stream looks like on the wire.

import { KEY_ID } from '../http/message-signature.js';
import { parseDictionary } from '../http/structured-fields.js';
import { malformed, within } from '../wire/rejection.js';

/**
 * @import { BareItem } from '../http/bare-item.js'
 * @import { Member } from '../http/structured-fields.js'
 * @import { Bytes } from '../wire/bytes.js'
 */

/**
 * An event, a comment, a heartbeat or the end marker, not yet checked.
 *
 * @typedef {object} Block
 * @property {Bytes} content the lines before the `sporf` line, each with its line feed
 * @property {number} seq
 * @property {number} created in Unix seconds
 * @property {string} keyId
 * @property {number} leaf
 * @property {Bytes} signature
 * @property {boolean} isEnd
 */

/** @typedef {{ name: string, data?: string, id?: string, retry?: number }} EventFields */

export const LINE_FEED = 10;

const ID_LENGTH = 32;
const PREFIX = 'sporf: ';
const DECODER = new TextDecoder('utf-8', { ignoreBOM: true });

/**
 * Reads `Sporf-Stream`.
 *
 * @param {string} field
 */
export function parseStreamField(field) {
  return within('Sporf-Stream', () => {
    const members = parseDictionary(field);
    const id = itemOf(members, 'id', 'bytes').value;
    if (id.length !== ID_LENGTH) {
      throw malformed(`expected an "id" of ${ID_LENGTH} bytes`);
    }
    return { id, next: numberOf(members, 'next'), lost: flagOf(members, 'lost') };
  });
}

/**
 * @param {Bytes} bytes up to and including the blank line
 * @returns {Block}
 */
export function parseBlock(bytes) {
  const lines = bytes.subarray(0, -2);
  const start = lines.lastIndexOf(LINE_FEED) + 1;
  const last = DECODER.decode(lines.subarray(start));
  if (!last.startsWith(PREFIX)) {
    throw malformed(
      'a block of the stream does not end in a "sporf" line. Look for a proxy or an outer filter that adds to the ' +
        'stream or rewrites it',
    );
  }
  const content = lines.subarray(0, start);
  return within('the "sporf" line', () => readBlock(content, parseDictionary(last.slice(PREFIX.length))));
}

/**
 * What an EventSource reads in a block's content. Without `data` there is no event, but the rest still counts.
 *
 * @param {Bytes} content that has been verified
 */
export function parseEvent(content) {
  /** @type {EventFields} */
  const event = { name: 'message' };
  for (const line of DECODER.decode(content).split(/[\r\n]/)) {
    const [field] = line.split(':', 1);
    const value = line.slice(field.length + 1).replace(/^ /, '');
    if (field === 'data') {
      event.data = event.data === undefined ? value : `${event.data}\n${value}`;
    } else if (field === 'event') {
      event.name = value || 'message';
    } else if (field === 'id' && !value.includes('\0')) {
      event.id = value;
    } else if (field === 'retry' && /^[0-9]{1,9}$/.test(value)) {
      // A longer wait would overflow a timer, which then fires at once.
      event.retry = Number(value);
    }
  }
  return event;
}

/**
 * @param {Bytes} content
 * @param {Map<string, Member>} members
 * @returns {Block}
 */
function readBlock(content, members) {
  const keyId = itemOf(members, 'keyid', 'string').value;
  const isEnd = flagOf(members, 'end');
  if (!KEY_ID.test(keyId)) {
    throw malformed('expected a "keyid" of the form <run>.<digits>');
  } else if (isEnd && content.length > 0) {
    throw malformed('an end marker may have no other lines');
  }
  const [seq, created, leaf] = ['seq', 'created', 'leaf'].map((key) => numberOf(members, key));
  return { content, seq, created, keyId, leaf, signature: itemOf(members, 'sig', 'bytes').value, isEnd };
}

/**
 * @param {Map<string, Member>} members
 * @param {string} key
 */
function numberOf(members, key) {
  const { value } = itemOf(members, key, 'integer');
  if (value < 0) {
    throw malformed(`expected "${key}" not to be negative`);
  }
  return value;
}

/**
 * @param {Map<string, Member>} members
 * @param {string} key
 */
function flagOf(members, key) {
  return members.has(key) && itemOf(members, key, 'boolean').text === '?1';
}

/**
 * @template {BareItem['type']} Type
 * @param {Map<string, Member>} members
 * @param {string} key
 * @param {Type} type
 */
function itemOf(members, key, type) {
  const member = members.get(key);
  if (!member || !('value' in member) || member.value.type !== type) {
    throw malformed(`expected "${key}", of the type ${type}`);
  }
  return /** @type {BareItem & { type: Type }} */ (member.value);
}
