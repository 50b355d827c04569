import { requiredComponents } from '../http/component.js';
import { isBodiless } from '../http/exchange.js';
import { MessageSignature } from '../http/message-signature.js';
import { bytesOf, parseDictionary } from '../http/structured-fields.js';
import { responseLeafHash } from '../proof/merkle.js';
import { equal } from '../wire/bytes.js';
import { Rejection, within } from '../wire/rejection.js';
import { sha256 } from '../wire/sha256.js';
import { percentDecode, printable, toInstant } from '../wire/text.js';
import { bindingOf, checkRequestFields } from './bound-fields.js';
import { isAhead, SLOW_CLOCK_ALLOWANCE } from './time.js';

/**
 * @import { Exchange } from '../http/exchange.js'
 * @import { Bytes } from '../wire/bytes.js'
 * @import { ProvedKey } from './key.js'
 */

const CHECK_CLOCKS = "Check this machine's clock and the time server's; if both are right, something old was replayed";

/**
 * Steps 1 to 3, which need no proof.
 *
 * @param {Exchange} exchange
 */
export async function checkExchange(exchange) {
  const signed = checkHead(exchange);
  if (!exchange.isStream) {
    await checkDigest(exchange);
  }
  return signed;
}

/**
 * Steps 1 and 2, which need no body. Whoever takes them alone owes the body {@link checkDigest}.
 *
 * @param {Exchange} exchange
 */
export function checkHead(exchange) {
  const signature = findSignature(exchange); // Step 1.
  checkCoverage(exchange, signature); // Step 2.
  return new SignedExchange(exchange, signature);
}

/** @param {Exchange} exchange */
function findSignature({ response, isStream }) {
  const signature = MessageSignature.find(response.fields, isStream);
  if (!signature && MessageSignature.find(response.fields, !isStream)) {
    const [kind, call] = isStream ? ['a whole response', 'fetch'] : ['an event stream', 'subscribe'];
    throw new Rejection('unsigned', `the response claims to be ${kind}, which only sporf.${call} verifies`);
  } else if (!signature) {
    throw new Rejection(
      'unsigned',
      `the response (status ${response.status}, not verified) has no Sporf signature. Check that the handler has ` +
        '@SporfSigned or its path is in sporf.paths, and that no proxy answered in its place or dropped the ' +
        'Signature fields',
    );
  }
  return signature;
}

/**
 * @param {Exchange} exchange
 * @param {MessageSignature} signature
 */
function checkCoverage(exchange, signature) {
  const missing = requiredComponents(exchange).find((component) => !signature.covers(component));
  if (missing === '"sporf-unbound"' && !exchange.response.fields.has('sporf-unbound')) {
    const names = [...bindingOf(exchange.request.fields).keys()].join(', ');
    throw new Rejection(
      'not-covered',
      `the server does not say whether ${printable(names)} arrived as sent. Upgrade Sporf on the server, and check ` +
        "that no proxy drops Sporf-Unbound; or add what may be changed on the way to createSporf's exemptFields",
    );
  } else if (missing === '"sporf-nonce";req') {
    throw new Rejection(
      'not-covered',
      `the signature does not cover ${missing}: it was made for a request without a nonce. Look for a cache that ` +
        'ignores Vary, or a proxy that drops Sporf-Nonce',
    );
  } else if (missing) {
    throw new Rejection(
      'not-covered',
      `the signature does not cover ${missing}. Look for a proxy or an outer filter that adds that field to the ` +
        'response, or drops it from the request',
    );
  }
}

/**
 * Step 3.
 *
 * @param {Exchange} exchange
 */
export async function checkDigest(exchange) {
  const { fields, body } = exchange.response;
  if (isBodiless(exchange)) {
    if (body.length > 0) {
      throw new Rejection('digest-mismatch', 'a response to HEAD, or with status 204 or 205, may have no body');
    }
    return;
  }
  const stated = within('Unencoded-Digest', () => {
    const member = parseDictionary(fields.get('unencoded-digest') ?? '').get('sha-256');
    return member && bytesOf(member);
  });
  if (!stated) {
    throw new Rejection(
      'digest-mismatch',
      'the response has no SHA-256 in Unencoded-Digest. Check that no proxy drops that field',
    );
  } else if (!equal(stated, await hashBody(body))) {
    throw new Rejection(
      'digest-mismatch',
      'the body is not the one that Unencoded-Digest names. Look for a proxy or an outer filter that rewrites it',
    );
  }
}

/**
 * The times of step 5, in Unix milliseconds.
 *
 * @param {string} what was signed
 * @param {number} created
 * @param {ProvedKey} key
 * @param {number} now
 * @param {number} [present] the verifier's own clock, where that is not what counts as now
 */
export function checkAge(what, created, key, now, present = now) {
  const notAfter = 1000 * key.leaf.notAfter;
  const { maxAgeSeconds } = key.epoch.policy;
  if (now > notAfter) {
    throw new Rejection(
      'stale',
      `the signing key ended at ${toInstant(notAfter)}, before ${toInstant(now)}. ${CHECK_CLOCKS}`,
    );
  } else if (now - created > 1000 * maxAgeSeconds) {
    throw new Rejection(
      'stale',
      `the ${what} was signed at ${toInstant(created)}, more than ${maxAgeSeconds} s before ${toInstant(now)}. ` +
        CHECK_CLOCKS,
    );
  } else if (isAhead(created, present)) {
    throw new Rejection(
      'stale',
      `the ${what} is dated ${toInstant(created)}, more than ${SLOW_CLOCK_ALLOWANCE / 1000} s after ` +
        `${toInstant(present)}. Check this machine's clock and the server's`,
    );
  }
}

/**
 * A call to WebCrypto is a trip to another thread, which costs more than hashing a small body here.
 *
 * @param {Bytes} body
 */
async function hashBody(body) {
  return body.length <= 16 * 1024 ? sha256(body) : new Uint8Array(await crypto.subtle.digest('SHA-256', body));
}

/** An exchange that has passed steps 1 to 3. It takes step 5 once its key is proved. Times are in Unix milliseconds. */
export class SignedExchange {
  #exchange;
  #signature;

  /**
   * @param {Exchange} exchange
   * @param {MessageSignature} signature
   */
  constructor(exchange, signature) {
    this.#exchange = exchange;
    this.#signature = signature;
    this.keyId = signature.keyId;
    this.created = 1000 * signature.created;
  }

  /**
   * Step 5.
   *
   * @param {ProvedKey} key
   * @param {number} now
   * @param {number} [present] the verifier's own clock, where that is not what counts as now
   * @returns the hash of the response's leaf
   */
  async checkSignature(key, now, present) {
    const signature = this.#signature;
    if (signature.contradicts(key.leaf.alg)) {
      throw new Rejection('bad-signature', `the signature's alg is not its key's, which is ${printable(key.leaf.alg)}`);
    }
    const base = this.base();
    if (!(await key.verifies(base, signature.value))) {
      const { request } = this.#exchange;
      const { method, target } = request;
      const asGet = { ...this.#exchange, request: { ...request, method: 'GET' } };
      if (method === 'HEAD' && (await key.verifies(signature.base(asGet), signature.value))) {
        throw new Rejection(
          'bad-signature',
          'a proxy or a cache turned this HEAD into a GET, and the server signed its answer to that. Send GET, or ' +
            'have HEAD passed on (in nginx, proxy_cache_convert_head off)',
        );
      }
      throw new Rejection(
        'bad-signature',
        `the signature does not match this response to ${printable(method)} with host ${printable(target.authority)} ` +
          `and path ${printable(target.path)}. If a proxy changes the host or strips a prefix, set sporf.public-url ` +
          'on the server; otherwise the exchange was changed on the way',
      );
    }
    checkAge('response', this.created, key, now, present);
    if (this.#exchange.caller) {
      checkRequestFields(this.#exchange, this.#exchange.caller);
    }
    this.#checkSubject();
    return responseLeafHash(base, signature.value);
  }

  /** What was signed. */
  base() {
    return this.#signature.base(this.#exchange);
  }

  /** The response's fields that the signature covers. */
  coveredFields() {
    return new Map([...this.#exchange.response.fields].filter(([name]) => this.#signature.covers(`"${name}"`)));
  }

  /** Undefined also if it does not decode, which only a caller who expects a subject is told. */
  subject() {
    try {
      return this.#decodeSubject();
    } catch {
      return undefined;
    }
  }

  #checkSubject() {
    const expected = this.#exchange.subject;
    if (expected === undefined) {
      return;
    }
    const subject = this.#decodeSubject();
    if (subject !== expected) {
      const made = subject === undefined ? 'no one' : `"${printable(subject)}"`;
      throw new Rejection(
        'wrong-subject',
        `the response was made for ${made}, not for "${printable(expected)}". Check the credentials that were sent; ` +
          'if they are right, they were swapped on the way',
      );
    }
  }

  #decodeSubject() {
    const encoded = this.#exchange.response.fields.get('sporf-subject');
    return encoded === undefined ? undefined : within('Sporf-Subject', () => percentDecode(encoded));
  }
}
