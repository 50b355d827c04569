import { parseTarget } from '../http/target.js';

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
  if (stated === null || target.origin !== globalThis.origin || !LOOPBACK.test(new URL(requestUrl).hostname)) {
    return target;
  }
  const { origin, authority } = parseTarget(stated);
  return { ...target, origin, authority };
}
