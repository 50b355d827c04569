import { Rejection } from '../wire/rejection.js';
import { looksStatic } from './attest-url.js';
import { discard } from './body.js';
import { requireNoOutage, requireNoRedirect, requireVerifiable } from './checks.js';
import { readInTime, sendInTime } from './deadline.js';
import { Outage } from './error.js';
import { begin, end, pursueSeal } from './outcome.js';
import { verifiedResponse } from './response.js';
import { requireNotBlocked } from './upstream.js';
import { unlessAborted } from './waiting.js';

export { StaticBatches } from './static-batches.js';

/**
 * @import { Settings } from './options.js'
 * @import { Verifier } from './verifier.js'
 */

/** What stopped one of the files. */
class FileFailure extends Error {
  /**
   * @param {Request} request
   * @param {unknown} cause
   */
  constructor(request, cause) {
    super(request.url, { cause });
    this.request = request;
  }
}

/**
 * Gets static files as the page itself would, with no nonce and through its cache, and verifies them together.
 *
 * @param {Settings} settings
 * @param {Verifier} verifier
 * @param {Iterable<RequestInfo | URL>} urls
 * @param {RequestInit} [init]
 */
export async function fetchStatic(settings, verifier, urls, init) {
  if (typeof urls === 'string') {
    throw new TypeError('fetchStatic takes a list of URLs');
  }
  const requests = Array.from(urls, (url) => new Request(url, init));
  try {
    const files = await verifyAll(settings, verifier, requests).catch((failure) => {
      // A cached copy may have been replaced since, or be from before the server attested it.
      if (failure.cause instanceof Rejection && ['not-included', 'unsigned'].includes(failure.cause.reason)) {
        return verifyAll(settings, verifier, requests, 'no-cache');
      }
      throw failure;
    });
    return files.map(({ request, response, body, sealed }) => {
      const progress = begin(request, settings.onVerdict);
      pursueSeal(progress, sealed);
      return verifiedResponse(response, body, progress.proof, settings.passUnverified);
    });
  } catch (failure) {
    const { request, cause } = /** @type {FileFailure} */ (failure);
    request.signal.throwIfAborted();
    throw end(begin(request, settings.onVerdict), cause, { sent: true });
  }
}

/**
 * @param {Settings} settings
 * @param {Verifier} verifier
 * @param {Request[]} requests
 * @param {RequestCache} [cache]
 */
async function verifyAll(settings, verifier, requests, cache) {
  const files = await Promise.all(requests.map((request) => blame(request, receive(settings, verifier, request, cache))));
  const batches = await verifier.staticBatches();
  return Promise.all(
    files.map(async (file) => {
      const verifying = unlessAborted(batches.verify(file), file.request.signal);
      return { ...file, sealed: await blame(file.request, verifying) };
    }),
  );
}

/**
 * @param {Settings} settings
 * @param {Verifier} verifier
 * @param {Request} request
 * @param {RequestCache} [cache]
 */
async function receive(settings, verifier, request, cache) {
  requireVerifiable(request);
  if (request.method !== 'GET') {
    throw new Outage('static files are fetched with GET');
  }
  await unlessAborted(verifier.requireAllowed(new URL(request.url).origin), request.signal);
  const response = await sendInTime(settings, new Request(request, { cache, redirect: 'manual' }), settings.timeout);
  const read = () => readInTime(settings, response, request.signal, settings.timeout);
  const arrival = Date.now();
  try {
    requireNoRedirect(request, response);
    await requireNotBlocked(request, response, read);
    requireNoOutage(response);
    if (!looksStatic(response)) {
      // Not even a signed answer will do, since without a nonce it could be a replayed one.
      const path = new URL(request.url).pathname;
      throw new Rejection('unsigned', `${path} (status ${response.status}, not verified) is no attested static file`);
    }
    return { request, response, body: await read(), arrival };
  } catch (failure) {
    discard(response);
    throw failure;
  }
}

/**
 * @template T
 * @param {Request} request
 * @param {Promise<T>} work
 */
function blame(request, work) {
  return work.catch((cause) => Promise.reject(new FileFailure(request, cause)));
}
