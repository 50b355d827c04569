// What a page takes from the local proxy.

import { parseTarget } from '../http/target.js';
import { Rejection } from '../wire/rejection.js';
import { knowing, Outage, Unreachable } from './error.js';
import { problemOf } from './resources.js';

/**
 * @import { Reason } from '../wire/rejection.js'
 * @import { ProxyVerdict } from './error.js'
 */

/** @type {ProxyVerdict[]} */
const OF_THE_PROXY = ['rejected', 'unavailable', 'refused'];

const LOOPBACK = /^(127\.0\.0\.1|([a-z0-9-]+\.)?localhost)$/;

/**
 * The request's target as the server saw it. Behind the local proxy that has the upstream's origin, which the proxy
 * states. Only a page on loopback believes that, and only of its own origin, where nobody is on the path.
 *
 * @param {string} requestUrl
 * @param {Headers} responseHeaders
 */
export function signedTarget(requestUrl, responseHeaders) {
  const target = parseTarget(requestUrl);
  const stated = responseHeaders.get('Sporf-Upstream');
  if (stated === null || !isOwnLoopback(requestUrl)) {
    return target;
  }
  const { origin, authority } = parseTarget(stated);
  return { ...target, origin, authority };
}

/**
 * Throws the proxy's reason, if it has answered in the server's place. That lets no content through, but it can say
 * that a request was not sent, which no site or hop may.
 *
 * @param {Request} request
 * @param {Response} response
 * @param {() => Promise<Uint8Array<ArrayBuffer>>} read
 */
export async function requireNotBlocked(request, response, read) {
  const proxy = OF_THE_PROXY.find((verdict) => verdict === response.headers.get('Sporf-Verdict'));
  if (!proxy || !isOwnLoopback(request.url) || !cameThroughTheProxy()) {
    return;
  }
  const { reason, detail, sent } = problemOf({ body: await read() });
  const words = String(detail ?? proxy);
  const failure =
    typeof reason === 'string' && reason !== 'expired'
      ? new Rejection(/** @type {Reason} */ (reason), words)
      : new (proxy === 'unavailable' ? Unreachable : Outage)(words);
  throw knowing(failure, { sent: sent !== false, proxy });
}

/** @param {string} url */
function isOwnLoopback(url) {
  const { origin, hostname } = new URL(url);
  return origin === globalThis.origin && LOOPBACK.test(hostname);
}

/** The proxy marks the page's own document. Whoever could forge that could as well replace the page. */
function cameThroughTheProxy() {
  const [page] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  return page?.serverTiming?.some(({ name }) => name === 'sporf-proxy');
}
