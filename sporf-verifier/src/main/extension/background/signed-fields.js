// The second signature, over cookies and security fields. The steps are F1 to F5 of docs/protocol.md.

import { isCustomary, isExempt, readBind, readUnbound, requireNoneUnbound } from '../../js/http/binding.js';
import { valueIn } from '../../js/http/component.js';
import { MessageSignature } from '../../js/http/message-signature.js';
import { parseDictionary, serialize } from '../../js/http/structured-fields.js';
import { strangerTo } from '../../js/verifier/seal.js';
import { SignedExchange } from '../../js/verifier/signed-exchange.js';
import { latin1 } from '../../js/wire/bytes.js';
import { Rejection, within } from '../../js/wire/rejection.js';
import { parseNumber, printable } from '../../js/wire/text.js';

/**
 * @import { Component } from '../../js/http/component.js'
 * @import { Exchange, Fields } from '../../js/http/exchange.js'
 * @import { Member } from '../../js/http/structured-fields.js'
 * @import { ProvedKey } from '../../js/verifier/key.js'
 * @import { Where } from '../../js/client/verifier.js'
 * @import { Site } from './site.js'
 */

/** @typedef {Exchange & { cookies: string[] }} Head an exchange with no body yet, and each line of `Set-Cookie` */

const LABEL = 'sporf-fields';
const TAG = '"sporf-fields-1"';
const COOKIES = '"set-cookie";bs';
const OF_THE_FIRST = ['"signature-input";key="sporf"', '"signature";key="sporf"'];
const ALWAYS = [...OF_THE_FIRST, '"sporf-fields-nonce";req'];
const GUARDED = [
  'access-control-allow-credentials',
  'access-control-allow-origin',
  'clear-site-data',
  'content-security-policy',
  'cross-origin-embedder-policy',
  'cross-origin-opener-policy',
  'cross-origin-resource-policy',
  'permissions-policy',
  'referrer-policy',
  'refresh',
  'set-cookie',
  'x-content-type-options',
  'x-frame-options',
];

/**
 * Steps F1 to F4b.
 *
 * @param {Site} site
 * @param {Head} head
 * @param {{ key: ProvedKey, where: Where, arrival: number }} first signature, past step 5
 */
export async function verifyFields({ verifier, exempt }, head, { key, where, arrival }) {
  const { fields, status } = head.response;
  const signature = findSignature(head);
  const guarded = GUARDED.filter((name) => fields.get(name)).map(componentOf);
  const missing = [...ALWAYS, ...guarded].find((component) => !signature.covers(component));
  if (missing) {
    throw new Rejection('not-covered', `the server did not sign ${missing}. Look for a proxy that adds that field`);
  }
  const leaf = within('Sporf-Fields-Leaf', () => parseNumber(fields.get('sporf-fields-leaf') ?? ''));
  const proved = await verifier.prove(new SignedExchange(head, signature), { ...where, leaf }, { arrival, status });
  const stranger = strangerTo(key.epoch.web, proved.key.epoch.web);
  if (stranger) {
    throw new Rejection('wrong-run', `the fields were signed by ${stranger} than the response`);
  }
  checkBinding(head, signature, exempt);
  return { seal: proved.seal, covered: [...fields.keys()].filter((name) => signature.covers(componentOf(name))) };
}

/**
 * Steps F4a and F4b.
 *
 * @param {Head} head
 * @param {MessageSignature} signature that has verified
 * @param {string[]} exempt
 */
function checkBinding({ request, response }, signature, exempt) {
  const covered = ['"sporf-fields-bind";req', '"sporf-fields-unbound"'].filter((each) => signature.covers(each));
  if (covered.length === 2) {
    const listed = within('Sporf-Fields-Unbound', () => readUnbound(response.fields.get('sporf-fields-unbound') ?? ''));
    requireNoneUnbound(
      listed.filter((name) => !exempt.includes(name) && !isExempt(name, request.method)),
      "If a gateway that you trust does that, exempt the field in this site's policy",
    );
    return;
  }
  const own = [...readBind(request.fields.get('sporf-fields-bind') ?? '').keys()].filter((name) => !isCustomary(name));
  if (covered.length > 0) {
    throw new Rejection('not-covered', 'the server did not get Sporf-Fields-Bind. Look for a proxy that drops it');
  } else if (own.length > 0) {
    throw new Rejection(
      'not-covered',
      `the server does not say whether ${printable(own.join(', '))} arrived as sent. Upgrade its Sporf, or exempt ` +
        "that in this site's policy",
    );
  }
}

/** @param {string} name of a response's field */
function componentOf(name) {
  return name === 'set-cookie' ? COOKIES : `"${name}"`;
}

/** @param {Head} head */
function findSignature({ response: { fields }, cookies }) {
  const input = memberOf(fields, 'signature-input', LABEL);
  const signature = memberOf(fields, 'signature', LABEL);
  if (!signature || input?.parameters.get('tag')?.text !== TAG) {
    throw new Rejection(
      'unsigned',
      'the response has no signature over its cookies and security fields. Check that no proxy drops Sporf-Fields-Nonce',
    );
  }
  return new FieldsSignature(input, signature, cookies);
}

/**
 * @param {Fields} fields
 * @param {string} name
 * @param {string} label
 */
function memberOf(fields, name, label) {
  return within(name, () => parseDictionary(fields.get(name) ?? '')).get(label);
}

/** It has three components that the first signature may not. */
class FieldsSignature extends MessageSignature {
  #input;
  #cookies;

  /**
   * @param {Member} input
   * @param {Member} signature
   * @param {string[]} cookies
   */
  constructor(input, signature, cookies) {
    super(input, signature);
    this.#input = input;
    this.#cookies = cookies;
  }

  /**
   * @override
   * @param {Exchange} exchange
   */
  base(exchange) {
    const lines = this.components.map((component) => `${component.text}: ${this.#valueOf(component, exchange)}\n`);
    return latin1(`${lines.join('')}"@signature-params": ${serialize(this.#input)}`);
  }

  /**
   * @param {Component} component
   * @param {Exchange} exchange
   */
  #valueOf(component, exchange) {
    if (component.text === COOKIES) {
      return this.#cookies.map((line) => `:${btoa(line)}:`).join(', ');
    }
    const first = OF_THE_FIRST.includes(component.text) && memberOf(exchange.response.fields, component.name, 'sporf');
    return first ? serialize(first) : valueIn(component, exchange);
  }
}
