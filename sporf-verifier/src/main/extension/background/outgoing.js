// What a request gains on its way out.

import { Outage } from '../../js/client/error.js';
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

/**
 * Adds the nonces and the body's digest. Those of the page's own `sporf.js` stay, since it checks them too.
 *
 * @param {Lines} lines
 * @param {Departure} request
 */
export async function bind(lines, { method, requestBody }) {
  const fields = fieldsOf(lines);
  /** @type {Record<string, string>} */
  const added = { 'cache-control': 'no-store', 'sporf-fields-nonce': newNonce() };
  if (!fields.has('sporf-nonce')) {
    added['sporf-nonce'] = newNonce();
  }
  if (!fields.has('content-digest') && Number(fields.get('content-length') ?? 0) > 0) {
    added['content-digest'] = await digestOf(requestBody, fields);
  }
  return withFields(method === 'GET' ? without(lines, CONDITIONS) : lines, added);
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
