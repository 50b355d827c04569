import { fieldsOf, only, withFields } from './fields.js';

/** @import { Departure, Lines } from './gate.js' */

// The vector resources.json holds this to the server's table. A signed policy, too, is checked by its reader.
const RUN = '[0-9a-f]{32}';
const OF_A_RUN = `keys/${RUN}\\.\\d{1,16}|seals/${RUN}|measurements/${RUN}/(boot|ima|application)`;
const RELAYED = '(sources/[\\w-]{1,64}/){0,4}';
const RESOURCE = new RegExp(`/sporf/v1/(${RELAYED}(${OF_A_RUN})|static|leases|identity|time|policy)$`);
const DATA = /^application\/(json|problem\+json|octet-stream)(; ?charset=[\w-]+)?$/i;

const INERT = { 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' };

/** What `sporf.js` reads of a proof's head, from its own origin or another. */
const KEPT = [
  'access-control-allow-origin',
  'access-control-expose-headers',
  'content-encoding',
  'content-length',
  'content-type',
  'retry-after',
  'sporf-puzzle',
];

/**
 * Whether a script asks for a proof as data. The same URL as a page, script or image is unsigned like any other.
 *
 * @param {Departure} request
 */
export function isProofRequest({ type, method, url }) {
  return type === 'xmlhttprequest' && method === 'GET' && RESOURCE.test(new URL(url).pathname);
}

/**
 * A proof is unsigned, and its reader checks it. It gets through with nothing that the browser would act on.
 *
 * @param {Lines} lines
 */
export function screenProof(lines) {
  if (!DATA.test(fieldsOf(lines).get('content-type') ?? '')) {
    return { cancel: true };
  }
  return { responseHeaders: withFields(only(lines, KEPT), INERT) };
}

/**
 * Whether the extension itself asks for a signed policy, which a site may serve. No page gets to see the answer.
 *
 * @param {Departure} request
 */
export function isPolicyRequest({ type, method, originUrl }) {
  return type === 'xmlhttprequest' && method === 'GET' && (originUrl?.startsWith(browser.runtime.getURL('')) ?? false);
}

/** @param {Lines} lines */
export function screenPolicy(lines) {
  return { responseHeaders: withFields(only(lines, ['content-encoding', 'content-length', 'location']), INERT) };
}
