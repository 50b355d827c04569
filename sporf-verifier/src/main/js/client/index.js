import { unavailable } from '../parts/functions.js';
import { parts } from '../parts/parts.js';
import { SporfEventSource } from '../stream/event-source.js';
import { Subscription } from '../stream/subscription.js';
import { Enforcing } from './enforcing.js';
import { mark } from './mark.js';
import { readOptions } from './options.js';
import { Reporting } from './reporting.js';
import { Observer } from './servers.js';
import { Verifier } from './verifier.js';

export { SporfError } from './error.js';

/**
 * @import { StreamInit } from '../stream/subscription.js'
 * @import { Init, Options } from './options.js'
 * @import { ProvedResponse } from './response.js'
 * @import { Server } from './servers.js'
 */

/**
 * @typedef {object} Sporf
 * @property {(input: RequestInfo | URL, init?: Init) => Promise<ProvedResponse>} fetch resolves once the response is
 *   provisional. It needs no `this`
 * @property {(url: string | URL, init?: StreamInit) => SporfEventSource} subscribe follows an event stream
 * @property {(urls: Iterable<RequestInfo | URL>, init?: RequestInit) => Promise<ProvedResponse[]>} fetchStatic gets
 *   static files through the browser's cache, and resolves once one proof has sealed them all
 * @property {(url?: string | URL) => Server} server follows how the server at this origin stands, from now on. By
 *   default that is the page's own
 * @property {typeof mark} mark
 */

/**
 * Makes a verifying client. Keep one, since it remembers the proofs that have passed.
 *
 * @param {Options} options
 * @returns {Sporf}
 */
export function createSporf(options) {
  const settings = readOptions({ ...options });
  const verifier = new Verifier(settings);
  /** @type {Map<string, Observer>} */
  const observers = new Map();
  const { onVerdict } = settings;
  settings.onVerdict = (verdict, proof) => {
    observers.forEach((observer) => observer.note(proof));
    return onVerdict?.(verdict, proof);
  };
  const client = settings.reportOnly ? new Reporting(settings, verifier) : new Enforcing(settings, verifier);
  return {
    fetch: (input, init) => client.fetch(input, init),
    subscribe: (url, init) => new SporfEventSource(new Subscription(settings, verifier, url, init), init?.lastEventId),
    fetchStatic: (urls, init) =>
      settings.reportOnly
        ? Promise.all(Array.from(urls, (url) => client.fetch(url, { ...init, subject: null })))
        : parts.static().then((part) => part.fetchStatic(settings, verifier, urls, init), unavailable),
    server(url = '/') {
      const { origin } = new URL(url, globalThis.location?.href);
      const observer = observers.get(origin) ?? new Observer(origin, verifier);
      observers.set(origin, observer);
      return observer.server;
    },
    mark,
  };
}
