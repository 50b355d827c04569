// Step T1: reads Sporf-Sources.

import { parseDictionary } from '../http/structured-fields.js';
import { responseLeafHash } from '../proof/merkle.js';
import { equal } from '../wire/bytes.js';
import { malformed, within } from '../wire/rejection.js';
import { parseNumber, printable } from '../wire/text.js';

/**
 * @import { BareItem } from '../http/bare-item.js'
 * @import { Item } from '../http/structured-fields.js'
 * @import { Bytes } from '../wire/bytes.js'
 */

/**
 * @typedef {{ id: string, run: string }} KeyId
 * @typedef {{ key: KeyId, leaf: number, hash: Bytes, disclosure?: { base: Bytes, signature: Bytes } }} Answered
 * @typedef {{ key?: KeyId, isRejected: boolean, reason?: string }} Failed
 */

/**
 * One exchange with a back end, as its caller judged it.
 *
 * @typedef {object} Listed
 * @property {string} origin
 * @property {string[]} via the clients that lead to it, and so as many as its depth
 * @property {Answered | Failed} call
 */

/** @typedef {{ listed: Listed[], overflowed: boolean }} List each source is followed by its own */

export const MAX_SOURCES = 16;
export const MAX_DEPTH = 4;
const MAX_LENGTH = 3072;
const HASH_LENGTH = 32;

const ORIGIN = /^https?:\/\/(?:[a-z0-9._-]{1,253}|\[[0-9a-f:.]{2,45}\])(?::[1-9][0-9]{0,4})?$/;
const VIA = /^[\w-]{1,64}$/;
const REASON = /^[a-z][a-z0-9-]{0,63}$/;
const KEY_ID = /^[0-9a-f]{32}\.[0-9]+$/;

/**
 * @param {string | undefined} field that the signature covers, since step 2 has refused any other
 * @returns {List}
 */
export function parseSources(field) {
  return field === undefined ? { listed: [], overflowed: false } : within('Sporf-Sources', () => parse(field));
}

/** @param {string} field */
function parse(field) {
  if (field.length > MAX_LENGTH) {
    throw malformed(`expected at most ${MAX_LENGTH} characters`);
  }
  const members = parseDictionary(field);
  const list = members.get('list');
  if (!list || !('items' in list) || list.items.length > MAX_SOURCES) {
    throw malformed(`expected a "list" of at most ${MAX_SOURCES} sources`);
  }
  /** @type {Listed[]} */
  const listed = [];
  for (const item of list.items) {
    listed.push(readSource(item, listed.at(-1)?.via ?? []));
  }
  return { listed, overflowed: members.has('overflow') };
}

/**
 * @param {Item} item
 * @param {string[]} before what leads to the item before it
 * @returns {Listed}
 */
function readSource(item, before) {
  const depth = find(item, 'depth', 'integer')?.value ?? 1;
  if (depth < 1 || depth > Math.min(before.length + 1, MAX_DEPTH)) {
    throw malformed(`expected each source to follow the one that called it, to a depth of at most ${MAX_DEPTH}`);
  } else if (item.value.type !== 'string') {
    throw malformed("expected a source's origin, in quotes");
  }
  return {
    origin: spelt(ORIGIN, item.value.value, 'an origin in lower case'),
    via: [...before.slice(0, depth - 1), spelt(VIA, get(item, 'via', 'string').value, "a client's name")],
    call: item.parameters.has('failed') ? readFailed(item) : readAnswered(item),
  };
}

/**
 * @param {Item} item
 * @returns {Answered}
 */
function readAnswered(item) {
  const leaf = get(item, 'leaf', 'integer').value;
  const hash = get(item, 'hash', 'bytes').value;
  if (leaf < 0 || hash.length !== HASH_LENGTH) {
    throw malformed("expected a leaf's index and its SHA-256 hash");
  }
  const disclosure =
    item.parameters.has('base') || item.parameters.has('sig')
      ? { base: get(item, 'base', 'bytes').value, signature: get(item, 'sig', 'bytes').value }
      : undefined;
  if (disclosure && !equal(responseLeafHash(disclosure.base, disclosure.signature), hash)) {
    throw malformed("what a source discloses is not what its leaf's hash commits to");
  }
  return { key: parseKeyId(get(item, 'key', 'string').value), leaf, hash, disclosure };
}

/**
 * @param {Item} item
 * @returns {Failed}
 */
function readFailed(item) {
  const reason = find(item, 'reason', 'token');
  const key = find(item, 'key', 'string');
  return {
    isRejected: get(item, 'failed', 'token').text !== 'unavailable',
    reason: reason && spelt(REASON, reason.text, 'a reason'),
    key: key && parseKeyId(key.value),
  };
}

/** @param {string} text */
function parseKeyId(text) {
  const [run, number] = spelt(KEY_ID, text, 'a key id').split('.');
  return { id: `${run}.${parseNumber(number)}`, run };
}

/**
 * @param {RegExp} form
 * @param {string} text
 * @param {string} what
 */
function spelt(form, text, what) {
  if (!form.test(text)) {
    throw malformed(`"${printable(text)}" is not ${what}`);
  }
  return text;
}

/**
 * @template {BareItem['type']} T
 * @param {Item} item
 * @param {string} name
 * @param {T} type
 */
function get(item, name, type) {
  const value = find(item, name, type);
  if (!value) {
    throw malformed(`a source has no "${name}"`);
  }
  return value;
}

/**
 * @template {BareItem['type']} T
 * @param {Item} item
 * @param {string} name
 * @param {T} type
 */
function find({ parameters }, name, type) {
  const value = parameters.get(name);
  if (value && value.type !== type) {
    throw malformed(`a source's "${name}" has the wrong type`);
  }
  return /** @type {(BareItem & { type: T }) | undefined} */ (value);
}
