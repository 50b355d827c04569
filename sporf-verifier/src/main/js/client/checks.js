// What a page cannot verify, whatever the server does.

import { MessageSignature } from '../http/message-signature.js';
import { looksStatic } from './attest-url.js';
import { Outage, Unreachable } from './error.js';

const REDIRECTS = [301, 302, 303, 307, 308];

export const FROM_A_GATEWAY = [502, 503, 504];

/** @param {Request} request */
export function requireVerifiable(request) {
  if (!globalThis.crypto?.subtle) {
    throw new Outage('verification needs WebCrypto, which a page has only on HTTPS or localhost');
  } else if (request.mode === 'no-cors') {
    throw new Outage("a request with mode 'no-cors' can carry no nonce, and its response cannot be read");
  } else if (!/^https?:/.test(request.url)) {
    throw new Outage('only a response over http or https can be verified');
  }
}

/**
 * Outside a browser, a redirect that was asked for with `redirect: 'manual'` is a response like any other.
 *
 * @param {Request} request as the application made it
 * @param {Response} response
 */
export function requireNoRedirect(request, response) {
  const isHidden = response.redirected || response.type === 'opaqueredirect';
  if (isHidden || (REDIRECTS.includes(response.status) && request.redirect !== 'manual')) {
    throw new Outage(
      'the server answered with a redirect, whose signature a page cannot see. Ask for the final URL, and have the ' +
        'server answer 401 in place of a redirect to its login page',
    );
  }
}

/**
 * Nothing can sign while the server is down or its gate is shut, so such an answer is no sign of an attack.
 *
 * @param {Response} response
 */
export function requireNoOutage({ status, headers }) {
  if (FROM_A_GATEWAY.includes(status) && !MessageSignature.find(new Map(headers))) {
    throw new Unreachable(`the server, or a proxy before it, answered ${status} without a signature. Try again later`);
  }
}

/**
 * A body that is neither static nor signed as a whole is left unread, since it may be a stream without end.
 *
 * @param {Response} response
 */
export function looksSigned(response) {
  try {
    return looksStatic(response) || MessageSignature.find(new Map(response.headers)) !== undefined;
  } catch {
    return false; // Step 1 will say what is wrong.
  }
}
