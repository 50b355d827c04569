// The checks of bound fields, which are taken on-line only and once the signature has verified.

import {
  digestOf,
  isCredential,
  isCustomary,
  isExempt,
  readBind,
  readSalt,
  readUnbound,
  requireNoneUnbound,
} from '../http/binding.js';
import { Rejection, within } from '../wire/rejection.js';
import { printable } from '../wire/text.js';

/** @import { Caller, Exchange, Fields } from '../http/exchange.js' */

const REMEDY = "If a proxy of yours does that, add the name to createSporf's exemptFields";

/**
 * Steps B2 and B3. Step 2 has taken B1, since this client binds all that its caller sets.
 *
 * @param {Exchange} exchange whose signature covers `Sporf-Bind` and `Sporf-Unbound`, where it has them
 * @param {Caller} caller
 */
export function checkRequestFields({ request, response, subject }, { exempt, acceptsAnyone }) {
  const bound = [...bindingOf(request.fields).keys()];
  const unbound = within('Sporf-Unbound', () => readUnbound(response.fields.get('sporf-unbound') ?? 'fields=()'));
  const mayPass = (/** @type {string} */ name) => exempt.has(name) || isExempt(name, request.method);
  requireNoneUnbound(
    unbound.filter((name) => bound.includes(name) || !mayPass(name)),
    REMEDY,
  );

  if (subject !== undefined || acceptsAnyone || !response.fields.has('sporf-subject')) {
    return;
  }
  const unseen = unbound.filter(isCredential);
  if (unseen.length > 0 || bound.every((name) => isCustomary(name) || name.startsWith('if-'))) {
    const credentials = unseen.length > 0 ? `${printable(unseen.join(', '))}, which` : 'credentials that';
    throw new Rejection(
      'wrong-subject',
      `the response was made for a user, and may rest on ${credentials} this request did not bind. Name the user ` +
        'with the option subject, or give subject: null if anyone will do',
    );
  }
}

/**
 * The response's bound fields that match their digests.
 *
 * @param {Fields} fields of a response whose signature covers `Sporf-Bind`, if it has one
 * @param {Caller} caller
 */
export function checkResponseFields(fields, { exempt }) {
  /** @type {Map<string, string>} */
  const verified = new Map();
  for (const [name, digest] of bindingOf(fields)) {
    const salt = within('Sporf-Bind-Salt', () => readSalt(fields.get('sporf-bind-salt')));
    const sent = boundValue(fields, name, salt, digest);
    if (sent !== undefined) {
      verified.set(name, sent);
    } else if (!exempt.has(name)) {
      throw new Rejection(
        'digest-mismatch',
        `the response's ${printable(name)} was changed or dropped on the way. ${REMEDY}`,
      );
    }
  }
  return verified;
}

/**
 * A field as it was bound, or undefined if it has changed. Whatever compresses a body marks its ETag, which is undone.
 *
 * @param {Fields} fields
 * @param {string} name
 * @param {string} salt
 * @param {string | undefined} digest
 */
export function boundValue(fields, name, salt, digest) {
  const value = fields.get(name) ?? '';
  const uncoded = value.replace(/--?(gzip|br|zstd|deflate)"$/, '"');
  const spellings = name === 'etag' ? [value, uncoded, uncoded.replace(/^W\//, '')] : [value];
  return spellings.find((spelling) => digestOf(salt, name, spelling) === digest);
}

/** @param {Fields} fields */
export function bindingOf(fields) {
  return within('Sporf-Bind', () => readBind(fields.get('sporf-bind') ?? 'fields=()'));
}
