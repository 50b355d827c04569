// A response's fields act before its body has come, so they are verified first and on their own.

import { looksStatic, parseAttestUrl } from '../../js/client/attest-url.js';
import { requireNoOutage } from '../../js/client/checks.js';
import { RelayedSources } from '../../js/sources/relayed.js';
import { bindingOf, boundValue } from '../../js/verifier/bound-fields.js';
import { checkHead } from '../../js/verifier/signed-exchange.js';
import { StaticFile } from '../../js/verifier/static-file.js';
import { Rejection } from '../../js/wire/rejection.js';
import { only, withFields } from './fields.js';
import { verifyFields } from './signed-fields.js';

/**
 * @import { Provisional } from '../../js/client/verifier.js'
 * @import { Lines } from './gate.js'
 * @import { Head } from './signed-fields.js'
 * @import { Site } from './site.js'
 */

/**
 * @typedef {Awaited<ReturnType<typeof verifySigned>>} SignedHead
 * @typedef {{ covered: string[], validators?: undefined, signed?: undefined }} StaticHead
 */

/** What verification needs, the page's own too. None can change what a page does with a verified body. */
const HARMLESS = [
  'content-encoding',
  'content-length',
  'date',
  'signature',
  'signature-input',
  'sporf-bind-salt',
  'transfer-encoding',
  'unencoded-digest',
  'x-attest-url',
];

/** In place of the fields that a static proof does not cover. */
const OF_STATIC_FILES = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

/**
 * Every step but the third and the sixth. A static file has no proof until its body is there.
 *
 * @param {Site} site
 * @param {string} url
 * @param {Head} head
 * @param {number} arrival
 * @returns {Promise<SignedHead | StaticHead>}
 */
export async function verifyHead(site, url, head, arrival) {
  const response = responseOf(head);
  requireNoOutage(response);
  if (!looksStatic(response)) {
    return verifySigned(site, url, head, arrival);
  }
  const covered = new StaticFile(head).coveredFields();
  if (/text\/html|application\/xhtml\+xml/i.test(covered['content-type'] ?? '')) {
    throw new Rejection(
      'not-covered',
      "the page is a static file, whose proof does not cover its security fields. Add its path to the server's " +
        'sporf.verifier-paths, and check that no proxy drops Sporf-Fields-Nonce',
    );
  }
  return { covered: Object.keys(covered) };
}

/**
 * The fields that Firefox may act on.
 *
 * @param {Lines} lines
 * @param {SignedHead | StaticHead} head
 */
export function screen(lines, { covered, validators, signed }) {
  return unstored(withFields(only(lines, [...covered, ...HARMLESS]), signed ? validators : OF_STATIC_FILES));
}

/**
 * The script, style, image and back/forward caches ask no extension before they answer, so they get nothing.
 *
 * @param {Lines} lines
 */
export function unstored(lines) {
  return withFields(lines, { 'cache-control': 'no-store' });
}

/**
 * A head, as `sporf.js` takes one.
 *
 * @param {Head} head
 */
export function responseOf({ response }) {
  return new Response(null, { status: response.status, headers: [...response.fields] });
}

/**
 * @param {Site} site
 * @param {string} url
 * @param {Head} head
 * @param {number} arrival
 */
async function verifySigned(site, url, head, arrival) {
  const signed = checkHead(head);
  const where = { ...parseAttestUrl(head.response.fields.get('x-attest-url'), url), sources: new RelayedSources(head) };
  const { key, ...first } = await site.verifier.prove(signed, where, { arrival, status: head.response.status });
  const second = await verifyFields(site, head, { key, where, arrival });
  /** @type {Provisional} */
  const provisional = {
    ...first,
    details: { ...first.details, subject: signed.subject() },
    seal: async () => (await Promise.all([first.seal(), second.seal()]))[0],
  };
  const covered = [...signed.coveredFields().keys(), ...second.covered];
  const validators = covered.includes('sporf-bind') ? boundValidators(head) : {};
  return { signed, where, key, provisional, covered, validators };
}

/**
 * Those that are bound for the page, since no signature covers them. One that a hop has changed is dropped, so that the
 * page rejects the response.
 *
 * @param {Head} head
 * @returns {Record<string, string>}
 */
function boundValidators({ response: { fields } }) {
  const binding = bindingOf(fields);
  const salt = fields.get('sporf-bind-salt') ?? '';
  return Object.fromEntries(
    ['etag', 'last-modified'].flatMap((name) => {
      const value = boundValue(fields, name, salt, binding.get(name));
      return value === undefined ? [] : [[name, value]];
    }),
  );
}
