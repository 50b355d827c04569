import { parseJson } from '../wire/json.js';
import { printable } from '../wire/text.js';
import { readBody } from './body.js';
import { messageOf, Outage } from './error.js';
import { pause, within } from './waiting.js';

/** Room for a seal of 256 leaves in a tree of 2^53, twice over. */
const MAX_PROOF_BYTES = 2 << 20;

/** Only a seal has a reason to keep a client waiting for longer. */
const REQUEST_TIMEOUT = 10_000;

const SHORTEST_PAUSE = 100;
const USUAL_PAUSE = 1000;

/** @typedef {(request: Request) => Promise<Response>} Fetch */
/** @typedef {{ credentials?: RequestCredentials, headers?: HeadersInit }} Credentials */
/** @typedef {(origin: string) => Credentials | undefined | Promise<Credentials | undefined>} CredentialsSource */
/** @typedef {{ status: number, body: Uint8Array<ArrayBuffer>, retryAfter: string | null }} Answer */
/** @typedef {{ limit?: number, timeout?: number, cache?: RequestCache }} Asking */

/** One server's proof resources. What cannot be fetched is an {@link Outage}. */
export class Resources {
  #fetch;
  #credentials;
  /** Whether the server relays these, and they are a back end's. */
  isSource = false;

  /**
   * @param {string} base the URL that ends in `/sporf/v1/`
   * @param {Fetch} fetch
   * @param {CredentialsSource} [credentials]
   * @param {string} [signedOrigin] the origin that the server speaks for, if it is reached under another
   */
  constructor(base, fetch, credentials, signedOrigin) {
    this.base = base;
    this.origin = new URL(base).origin;
    this.signedOrigin = signedOrigin ?? this.origin;
    this.#fetch = fetch;
    this.#credentials = credentials;
  }

  /**
   * Those of the back end that this server reaches through these clients.
   *
   * @param {string[]} via
   * @param {string} origin the back end's
   * @returns {Resources}
   */
  relaying(via, origin) {
    const base = this.base + via.map((name) => `sources/${name}/`).join('');
    return Object.assign(new Resources(base, this.#fetch, this.#credentials, origin), { isSource: true });
  }

  /**
   * @param {string} resource
   * @param {AbortSignal} deadline
   * @param {Asking} [asking]
   */
  async get(resource, deadline, asking) {
    const answer = await this.ask(resource, deadline, asking);
    if (answer.status !== 200) {
      throw this.refusal(resource, answer);
    }
    return answer.body;
  }

  /**
   * The answer, whatever its status, except that a busy server is asked again when it says.
   *
   * @param {string} resource
   * @param {AbortSignal} deadline
   * @param {Asking} [asking]
   */
  async ask(resource, deadline, asking = {}) {
    const late = () => `${this.#show(resource)} did not answer in time`;
    for (;;) {
      deadline.throwIfAborted();
      const answer = await within(asking.timeout ?? REQUEST_TIMEOUT, late, (timeout) =>
        this.#once(resource, asking, timeout),
      );
      if (answer.status !== 503 || answer.retryAfter === null) {
        return answer;
      }
      await pause(pauseOf(answer.retryAfter), deadline).catch(() => {
        throw this.refusal(resource, answer);
      });
    }
  }

  /**
   * @param {string} resource
   * @param {Answer} answer
   */
  refusal(resource, answer) {
    return new Outage(`${this.#show(resource)} ${explain(answer)}`, { status: answer.status });
  }

  /**
   * @param {string} resource
   * @param {Asking} asking
   * @param {AbortSignal} signal
   * @returns {Promise<Answer>}
   */
  async #once(resource, { limit = MAX_PROOF_BYTES, cache }, signal) {
    try {
      // Without credentials, a waiting seal takes none of the connections that the page's own requests use.
      const { credentials = 'omit', headers } = (await this.#credentials?.(this.origin)) ?? {};
      const request = new Request(this.base + resource, { credentials, headers, cache, redirect: 'manual', signal });
      const response = await this.#fetch(request);
      const body = await readBody(response, response.ok ? limit : MAX_PROOF_BYTES, 'its answer', signal);
      return { status: response.status, body, retryAfter: response.headers.get('Retry-After') };
    } catch (cause) {
      throw new Outage(`${this.#show(resource)} failed: ${messageOf(cause)}`, { cause });
    }
  }

  /** @param {string} resource */
  #show(resource) {
    return `GET ${this.base}${resource.split('?')[0]}`;
  }
}

/** @param {Uint8Array<ArrayBuffer>} body */
export function jsonOf(body) {
  return parseJson(new TextDecoder().decode(body));
}

/**
 * The problem document of a refusal, or nothing. It is not signed.
 *
 * @param {Pick<Answer, 'body'>} answer
 * @returns {Record<string, unknown>}
 */
export function problemOf(answer) {
  try {
    return Object(JSON.parse(new TextDecoder().decode(answer.body)));
  } catch {
    return {};
  }
}

/** @param {string} retryAfter seconds, or a date, which would rest on the server's clock */
function pauseOf(retryAfter) {
  return /^\d+$/.test(retryAfter) ? Math.max(SHORTEST_PAUSE, Number(retryAfter) * 1000) : USUAL_PAUSE;
}

/** @param {Answer} answer */
function explain(answer) {
  const advice = 'If the server has sporf.proofs.access=application, set the option proofCredentials';
  if (answer.status === 0 || Math.floor(answer.status / 100) === 3) {
    return `answered with a redirect, which is not followed for a proof. ${advice}`;
  }
  if (answer.status === 401 || answer.status === 403) {
    return `answered ${answer.status}. ${advice}`;
  }
  const { detail } = problemOf(answer);
  return `answered ${answer.status}${typeof detail === 'string' ? `: ${printable(detail)}` : ''}`;
}
