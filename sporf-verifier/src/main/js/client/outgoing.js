import { isExempt, MAX_BOUND_FIELDS, writeBind } from '../http/binding.js';
import { toBase64, toHex } from '../wire/text.js';
import { readBody } from './body.js';
import { messageOf, SporfError } from './error.js';

/** @import { Bytes } from '../wire/bytes.js' */

const RANDOM_BYTES = 16;

/** A request whose body has been serialised, once: a form would get another boundary each time. */
export class Outgoing {
  #request;
  #body;

  /**
   * @param {Request} request
   * @param {number} limit on the body, in bytes
   */
  static async read(request, limit) {
    try {
      const body = await readBody(request, limit, 'its body', request.signal);
      return new Outgoing(request, body.length > 0 || request.body ? body : undefined);
    } catch (cause) {
      request.signal.throwIfAborted();
      throw new SporfError('unavailable', `The request was not sent: ${messageOf(cause)}`, { sent: false, cause });
    }
  }

  /**
   * @param {Request} request
   * @param {Bytes | undefined} body
   */
  constructor(request, body) {
    this.#request = request;
    this.#body = body;
    this.signal = request.signal;
  }

  /** The serialised body, if the request has one. */
  get body() {
    return this.#body;
  }

  /** The request as the application made it, ready to be sent by whoever wants to. */
  handBack() {
    return this.#copy({});
  }

  /**
   * The request for the wire, with a new nonce and the digests of its body and fields.
   *
   * @param {ReadonlySet<string>} exemptFields
   */
  async toWire(exemptFields) {
    const headers = new Headers(this.#request.headers);
    const isOwnOrigin = new URL(this.#request.url).origin === globalThis.origin;
    // Its start has the server bind the application's response fields: all, or those that another origin can read.
    const readsAll = isOwnOrigin || globalThis.location === undefined;
    headers.set('Sporf-Nonce', (readsAll ? 'fields-' : 'exposed-') + randomText());
    if (this.#body) {
      const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', this.#body));
      headers.set('Content-Digest', `sha-256=:${toBase64(digest)}:`);
    }
    bind(headers, this.#request.method, exemptFields);
    // No stored response can hold the nonce. Across origins, though, no-store would cost a preflight every time.
    return this.#copy({ headers, redirect: 'manual', cache: isOwnOrigin ? 'no-store' : undefined });
  }

  /** @param {RequestInit} changes */
  #copy(changes) {
    const { referrer, referrerPolicy } = this.#request; // Any change would reset these.
    return new Request(this.#request, { referrer, referrerPolicy, body: this.#body, ...changes });
  }
}

/**
 * Binds the caller's fields. Where there are none it adds nothing, so that CORS rules have no more to allow.
 *
 * @param {Headers} headers
 * @param {string} method
 * @param {ReadonlySet<string>} exemptFields
 */
function bind(headers, method, exemptFields) {
  const fields = new Map([...headers].filter(([name]) => !isExempt(name, method) && !exemptFields.has(name)));
  if (headers.has('Content-Digest')) {
    fields.delete('content-type'); // The signature covers it.
  }
  if (fields.size > MAX_BOUND_FIELDS) {
    throw new RangeError(`a request can bind ${MAX_BOUND_FIELDS} fields, and this one has ${fields.size}`);
  } else if (fields.size > 0) {
    const salt = randomText();
    headers.set('Sporf-Bind', writeBind(salt, fields));
    headers.set('Sporf-Bind-Salt', salt);
  }
}

function randomText() {
  return toHex(crypto.getRandomValues(new Uint8Array(RANDOM_BYTES)));
}
