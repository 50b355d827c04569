// What a request gains on its way out.

import { Outage } from '../../js/client/error.js';
import { isExempt, MAX_BOUND_FIELDS, readBind, writeBind } from '../../js/http/binding.js';
import { concat, utf8 } from '../../js/wire/bytes.js';
import { toBase64, toHex } from '../../js/wire/text.js';
import { fieldsOf, withFields, without } from './fields.js';

/**
 * @import { Fields } from '../../js/http/exchange.js'
 * @import { Departure, Lines } from './gate.js'
 */

const NONCE_BYTES = 16;

/** Only a whole response verifies. */
const CONDITIONS = ['if-modified-since', 'if-none-match', 'if-range', 'range'];

/** Firefox may still add to these after an extension has seen a request. None names a user or steers a handler. */
const UNSETTLED = ['alt-used', 'cache-control', 'pragma'];

/**
 * Adds the nonces, the body's digest and the binding. What the page's own `sporf.js` has set stays, since it checks
 * that too.
 *
 * @param {Lines} lines
 * @param {Departure} request
 * @param {string[]} exempt
 */
export async function bind(lines, { method, requestBody }, exempt) {
  const kept = method === 'GET' || method === 'HEAD' ? without(lines, CONDITIONS) : lines;
  const fields = fieldsOf(kept);
  const nonce = newNonce();
  /** @type {Record<string, string>} */
  const added = { 'sporf-fields-nonce': nonce };
  if (!readBind(fields.get('sporf-bind') ?? 'fields=()').has('cache-control')) {
    added['cache-control'] = 'no-store';
  }
  if (!fields.has('sporf-nonce')) {
    added['sporf-nonce'] = newNonce();
  }
  if (!fields.has('content-digest') && Number(fields.get('content-length') ?? 0) > 0) {
    added['content-digest'] = await digestOf(requestBody, fields);
  }
  const hasDigest = fields.has('content-digest') || 'content-digest' in added;
  const left = [...exempt, ...UNSETTLED, ...(hasDigest ? ['content-type'] : [])];
  const bound = new Map([...fields].filter(([name]) => !isExempt(name, method) && !left.includes(name)));
  if (bound.size > MAX_BOUND_FIELDS) {
    throw new Outage(`it was not sent, since it has more than ${MAX_BOUND_FIELDS} fields to bind`);
  }
  return withFields(kept, { ...added, 'sporf-fields-bind': writeBind(nonce, bound) });
}

function newNonce() {
  return toHex(crypto.getRandomValues(new Uint8Array(NONCE_BYTES)));
}

/**
 * Firefox shows no file's bytes, and a form only as parsed. A form that is spelt wrongly here, such as one whose
 * repeated names were not adjacent, has a wrong digest, and the server refuses it.
 *
 * @param {Departure['requestBody']} body
 * @param {Fields} fields
 */
async function digestOf(body, fields) {
  const bytes = body?.formData ? utf8(spell(body.formData, fields.get('content-type') ?? '')) : join(body?.raw);
  if (bytes?.length !== Number(fields.get('content-length'))) {
    throw new Outage(
      'it was not sent, since Firefox does not show an extension all the bytes of such a body, so no answer could be ' +
        "tied to it. Uploads work through the page's own sporf.js, or the local proxy",
    );
  }
  return `sha-256=:${toBase64(new Uint8Array(await crypto.subtle.digest('SHA-256', bytes)))}:`;
}

/** @param {browser.webRequest.UploadData[]} [parts] */
function join(parts) {
  return parts?.every(({ bytes }) => bytes) ? concat(...parts.map(({ bytes }) => new Uint8Array(bytes))) : undefined;
}

/**
 * A form as Firefox encodes it.
 *
 * @param {object} formData
 * @param {string} type
 */
function spell(formData, type) {
  /** @type {[string, string[]][]} */
  const groups = Object.entries(formData);
  const pairs = groups.flatMap(([name, values]) => values.map((value) => [name, value]));
  const [, boundary] = /^multipart\/form-data; boundary=(.*)$/.exec(type) ?? [];
  if (!boundary) {
    return new URLSearchParams(pairs).toString();
  }
  const parts = pairs.map(([name, value]) => {
    const quoted = name.replace(/["\r\n]/g, encodeURIComponent);
    return `--${boundary}\r\nContent-Disposition: form-data; name="${quoted}"\r\n\r\n${value}\r\n`;
  });
  return `${parts.join('')}--${boundary}--\r\n`;
}
