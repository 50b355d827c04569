import { readBody } from './body.js';
import { looksSigned, requireNoRedirect, requireVerifiable } from './checks.js';
import { subjectOf } from './options.js';
import { begin, end, NetworkFailure, pursueSeal } from './outcome.js';
import { withProof } from './response.js';

/**
 * @import { Init, Settings } from './options.js'
 * @import { Progress } from './proof.js'
 * @import { Verifier } from './verifier.js'
 */

/**
 * The `fetch` that only looks on. It adds no nonce and no digests, since any would change how caches, ranges,
 * preflights and redirects behave.
 */
export class Reporting {
  #settings;
  #verifier;

  /**
   * @param {Settings} settings
   * @param {Verifier} verifier
   */
  constructor(settings, verifier) {
    this.#settings = settings;
    this.#verifier = verifier;
  }

  /**
   * @param {RequestInfo | URL} input
   * @param {Init} [init]
   */
  async fetch(input, init) {
    const responding = this.#settings.fetch(input, init);
    const request = outline(input, init);
    const progress = begin(request ?? { method: init?.method ?? 'GET', url: String(input) }, this.#settings.onVerdict);
    const preparing = this.#prepare(request, init);
    const ended = () => preparing.then((prepared) => prepared.ended()).catch(() => {});
    preparing.catch(() => {}); // It is reported once there is a response.
    const response = await responding.catch((cause) => {
      ended();
      if (!request?.signal.aborted) {
        end(progress, new NetworkFailure(cause), { sent: true });
      }
      throw cause;
    });
    this.#observe(preparing, response, progress)
      .catch((failure) => end(progress, failure, { sent: true, status: response.status || undefined }))
      .finally(ended);
    return withProof(response, progress.proof);
  }

  /**
   * @param {Request | undefined} request
   * @param {Init} [init]
   */
  async #prepare(request, init) {
    if (!request) {
      throw new TypeError('the request is not one that Request takes');
    }
    const subject = subjectOf(init, this.#settings);
    requireVerifiable(request);
    return { request, subject, ended: await this.#verifier.expect(request) };
  }

  /**
   * @param {Promise<{ request: Request, subject: string | null | undefined }>} preparing
   * @param {Response} response
   * @param {Progress} progress
   */
  async #observe(preparing, response, progress) {
    const arrival = Date.now();
    // The copy is made at once, before the application can read the body.
    const reading = looksSigned(response)
      ? readBody(response.clone(), this.#settings.maxBodySize, "the response's body", new AbortController().signal)
      : new Uint8Array();
    const [{ request, subject }, body] = await Promise.all([preparing, reading]);
    requireNoRedirect(request, response);
    pursueSeal(progress, await this.#verifier.verifyWhole({ request, response, body, arrival, subject }));
  }
}

/**
 * The request without its body, which is not touched.
 *
 * @param {RequestInfo | URL} input
 * @param {Init} [init]
 */
function outline(input, init) {
  const given = input instanceof Request ? input : undefined;
  try {
    return new Request(given?.url ?? input, {
      method: init?.method ?? given?.method,
      headers: init?.headers ?? given?.headers,
      mode: init?.mode ?? given?.mode,
      redirect: init?.redirect ?? given?.redirect,
      signal: init?.signal ?? given?.signal,
    });
  } catch {
    return undefined;
  }
}
