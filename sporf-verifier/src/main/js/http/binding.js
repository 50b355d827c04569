// Bound fields: a signature covers their salted digests, so that no receipt has to hold their values.

import { latin1, str } from '../wire/bytes.js';
import { malformed, Rejection } from '../wire/rejection.js';
import { sha256 } from '../wire/sha256.js';
import { printable, toBase64 } from '../wire/text.js';
import { parseDictionary } from './structured-fields.js';

/** @import { Fields } from './exchange.js' */

/** @typedef {ReadonlyMap<string, string>} Binding the digests in base64, by the names of their fields */

export const MAX_BOUND_FIELDS = 128;

const DIGEST_BYTES = 16;
const NAME = /^[a-z0-9!#$%&'*+\-.^_`|~]+$/;
const SALT = /^[A-Za-z0-9_-]{16,64}$/;

const CREDENTIAL = /^(authorization|cookie)$|(api-?key|auth-token|access-token)$/;
const EXEMPT = anyOf(
  'connection content-length expect host http2-settings keep-alive priority proxy-* te trailer upgrade',
  'accept-encoding content-encoding transfer-encoding',
  'cdn-loop forwarded max-forwards via x-real-ip x-forwarded-(for|host|port|prefix|proto|ssl)',
  'b3 baggage sentry-trace traceparent tracestate uber-trace-id x-amzn-trace-id x-b3-* x-cloud-trace-context',
  'x-datadog-* x-request-id',
  'content-digest sporf-*',
);
const EXEMPT_OF_A_READ = anyOf('if-modified-since if-none-match if-range range');
const CUSTOMARY = anyOf(
  'accept accept-* cache-control content-language content-type dnt last-event-id origin pragma referer sec-*',
  'upgrade-insecure-requests user-agent x-requested-with',
);

/** @param {string[]} lists of names with spaces between them, in which a star stands for any ending */
function anyOf(...lists) {
  return new RegExp(`^(${lists.join(' ').replaceAll(' ', '|').replaceAll('*', '.*')})$`);
}

/** @param {string} name in lower case, here and below */
export function isFieldName(name) {
  return NAME.test(name);
}

/** @param {string} name */
export function isCredential(name) {
  return CREDENTIAL.test(name);
}

/**
 * Whether hops may change the field, so that no client binds it.
 *
 * @param {string} name
 * @param {string} method of the request
 */
export function isExempt(name, method) {
  return EXEMPT.test(name) || ((method === 'GET' || method === 'HEAD') && EXEMPT_OF_A_READ.test(name));
}

/**
 * Whether clients send the field as a matter of course, so that it says nothing of who is asking.
 *
 * @param {string} name
 */
export function isCustomary(name) {
  return CUSTOMARY.test(name);
}

/**
 * In base64.
 *
 * @param {string} salt
 * @param {string} name
 * @param {string} [value] with one character for each byte on the wire; an absent field counts as empty
 */
export function digestOf(salt, name, value = '') {
  return toBase64(sha256(str('sporf-bind-1'), str(salt), str(name), str(latin1(value))).subarray(0, DIGEST_BYTES));
}

/**
 * The value of `Sporf-Bind`.
 *
 * @param {string} salt
 * @param {Fields} fields all of which are bound, in this order
 */
export function writeBind(salt, fields) {
  return `fields=(${Array.from(fields, ([name, value]) => `"${name}";d=:${digestOf(salt, name, value)}:`).join(' ')})`;
}

/**
 * @param {string} field a `Sporf-Bind`
 * @returns {Binding}
 */
export function readBind(field) {
  const listed = readList(field);
  const digests = new Map(listed.map(({ name, parameters }) => [name, readDigest(parameters.get('d'))]));
  if (listed.length > MAX_BOUND_FIELDS || digests.size < listed.length) {
    throw malformed(`expected up to ${MAX_BOUND_FIELDS} fields, each once`);
  }
  return digests;
}

/** @param {string | undefined} field a `Sporf-Bind-Salt` */
export function readSalt(field = '') {
  if (!SALT.test(field)) {
    throw malformed('expected 16 to 64 characters of base64url');
  }
  return field;
}

/** @param {string} field a `Sporf-Unbound` */
export function readUnbound(field) {
  return readList(field).map(({ name }) => name);
}

/**
 * Steps B2 and F4b.
 *
 * @param {readonly string[]} names of the fields that did not arrive as they were sent, and may not be let pass
 * @param {string} remedy
 */
export function requireNoneUnbound(names, remedy) {
  if (names.length > 0) {
    throw new Rejection(
      names.some(isCredential) ? 'wrong-subject' : 'wrong-request',
      `the server did not get the request as it was sent: ${printable(names.join(', '))} was added, changed or ` +
        `dropped on the way. ${remedy}`,
    );
  }
}

/** @param {string} field */
function readList(field) {
  const list = parseDictionary(field).get('fields');
  if (!list || !('items' in list)) {
    throw malformed('expected fields=(…)');
  }
  return list.items.map(({ value, parameters }) => {
    if (value.type !== 'string' || !isFieldName(value.value)) {
      throw malformed("expected a field's name in lower case, between quotes");
    }
    return { name: value.value, parameters };
  });
}

/** @param {import('./bare-item.js').BareItem | undefined} item */
function readDigest(item) {
  if (item?.type !== 'bytes' || item.value.length !== DIGEST_BYTES) {
    throw malformed(`expected a digest d of ${DIGEST_BYTES} bytes`);
  }
  return toBase64(item.value);
}
