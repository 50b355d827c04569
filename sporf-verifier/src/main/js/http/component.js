// What a signature covers (RFC 9421, section 2).

import { Rejection } from '../wire/rejection.js';
import { printable } from '../wire/text.js';
import { isBodiless } from './exchange.js';

/** @import { Exchange, Fields } from './exchange.js' */

/**
 * @typedef {object} Component
 * @property {string} name
 * @property {string} text as it stands in `Signature-Input`
 * @property {'request' | 'response' | undefined} of undefined if it has parameters that this verifier does not know
 */

const ALWAYS = ['"@status"', '"@method";req', '"@authority";req', '"@path";req', '"@query";req'];
const COVERED_WHEN_PRESENT = [
  'content-type',
  'content-disposition',
  'location',
  'sporf-subject',
  'sporf-unbound',
  'sporf-bind',
  'sporf-sources',
];

/**
 * What a signature must cover in this exchange, as it stands in `Signature-Input`.
 *
 * @param {Exchange} exchange
 */
export function requiredComponents(exchange) {
  const { request, response, isStream } = exchange;
  const ofBody = request.fields.has('content-digest') ? ['content-digest', 'content-type'] : [];
  const asked = ['sporf-nonce', 'sporf-bind', ...ofBody, ...(isStream ? ['last-event-id'] : [])];
  return [
    ...ALWAYS,
    ...(isStream ? ['"sporf-stream"'] : []),
    ...(isStream || isBodiless(exchange) ? [] : ['"unencoded-digest"']),
    ...(request.fields.has('sporf-bind') ? ['"sporf-unbound"'] : []),
    ...COVERED_WHEN_PRESENT.filter((name) => response.fields.has(name)).map((name) => `"${name}"`),
    ...asked.filter((name) => request.fields.has(name)).map((name) => `"${name}";req`),
  ];
}

/**
 * Its value in the signature base.
 *
 * @param {Component} component
 * @param {Exchange} exchange
 */
export function valueIn(component, exchange) {
  const value = rawValueIn(component, exchange);
  // A line break would forge a line of the base, and a wider character has no byte on the wire.
  if (/[\r\n\u0100-\uffff]/.test(value)) {
    throw uncheckable(component, 'holds a character that HTTP cannot carry');
  }
  return value;
}

/**
 * @param {Component} component
 * @param {Exchange} exchange
 */
function rawValueIn(component, { request, response }) {
  if (component.of === 'response') {
    return component.name === '@status' ? String(response.status) : fieldIn(component, response.fields);
  } else if (component.of !== 'request') {
    throw uncheckable(component, 'has parameters that this verifier does not know');
  }
  switch (component.name) {
    case '@method':
      return request.method;
    case '@authority':
      return request.target.authority;
    case '@path':
      return request.target.path;
    case '@query':
      return request.target.query || '?';
    default:
      return fieldIn(component, request.fields);
  }
}

/**
 * @param {Component} component
 * @param {Fields} fields
 */
function fieldIn(component, fields) {
  if (component.name.startsWith('@')) {
    throw uncheckable(component, 'this verifier does not know');
  }
  const value = fields.get(component.name);
  if (value === undefined) {
    throw uncheckable(component, 'is absent. Look for a proxy that adds or drops that field');
  }
  return value;
}

/**
 * @param {Component} component
 * @param {string} problem
 */
function uncheckable(component, problem) {
  return new Rejection(
    'bad-signature',
    `the signature cannot be checked: it covers ${printable(component.text)}, which ${problem}`,
  );
}
