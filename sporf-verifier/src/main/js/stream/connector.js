import { discard } from '../client/body.js';
import { requireNoRedirect, requireVerifiable } from '../client/checks.js';
import { messageOf, Outage, SporfError } from '../client/error.js';
import { begin, end, NetworkFailure } from '../client/outcome.js';
import { unlessAborted, within } from '../client/waiting.js';
import { PolicyError } from '../policy/policy.js';
import { sendSolving } from '../puzzle/rounds.js';
import { utf8 } from '../wire/bytes.js';
import { readStream } from './connection.js';
import { Hopeless } from './inbox.js';

/**
 * @import { Facts } from '../client/error.js'
 * @import { Part } from './connection.js'
 * @import { Subscription } from './subscription.js'
 */

/** @typedef {{ error: SporfError, mayPass: boolean }} Interruption */

const HEAD_TIMEOUT = 30_000;

/** Makes the connections of one subscription, each with a new nonce. */
export class Connector {
  #of;

  /** @param {Subscription} subscription */
  constructor(subscription) {
    this.#of = subscription;
  }

  /**
   * Reads one connection for as long as it lasts.
   *
   * @param {string} lastEventId
   * @param {(part: Part) => void} deliver
   * @returns {Promise<Interruption | undefined>} nothing after an end marker or an abort
   */
  async connect(lastEventId, deliver) {
    /** @type {Facts} */
    const facts = { sent: false };
    const hangUp = new AbortController();
    let ended = () => {};
    try {
      const request = await this.#toWire(lastEventId);
      await unlessAborted(this.#of.verifier.requireAllowed(new URL(request.url).origin), this.#of.signal);
      ended = await this.#of.verifier.expect(request);
      facts.sent = true;
      const response = await this.#send(request, hangUp);
      facts.status = response.status || undefined;
      const answer = { request, response, arrival: Date.now(), subject: this.#of.subject };
      for await (const part of readStream(this.#of.verifier, answer, this.#of.settings.maxBodySize)) {
        this.#of.signal.throwIfAborted();
        facts.delivered = true;
        deliver(part);
      }
      return undefined;
    } catch (failure) {
      return this.#of.signal.aborted ? undefined : this.#interruption(failure, facts);
    } finally {
      hangUp.abort();
      ended();
    }
  }

  /** @param {string} lastEventId */
  async #toWire(lastEventId) {
    forGood(() => requireVerifiable(this.#of.request));
    const wire = await (await this.#of.outgoing).toWire(this.#of.settings.exemptFields);
    if (!wire.headers.has('Accept')) {
      wire.headers.set('Accept', 'text/event-stream');
    }
    if (lastEventId) {
      // As an EventSource sends it: in UTF-8.
      wire.headers.set('Last-Event-ID', Array.from(utf8(lastEventId), (byte) => String.fromCharCode(byte)).join(''));
    }
    return wire;
  }

  /**
   * @param {Request} wire
   * @param {AbortController} hangUp frees the connection
   */
  async #send(wire, hangUp) {
    const { body } = await this.#of.outgoing;
    this.#of.signal.throwIfAborted();
    this.#of.signal.addEventListener('abort', () => hangUp.abort(), { signal: hangUp.signal });
    const { referrer, referrerPolicy } = wire;
    const timeout = Math.min(this.#of.timeout, HEAD_TIMEOUT);
    const late = () =>
      `no answer came within ${timeout / 1000} s. Over HTTP/1.1, a browser's six connections may all be in use`;
    /** @param {Request} request */
    const send = (request) =>
      this.#of.settings.fetch(request, { referrer, referrerPolicy, signal: hangUp.signal }).catch((cause) => {
        throw new NetworkFailure(cause);
      });
    const how = { maxBits: this.#of.settings.maxPuzzleBits, signal: hangUp.signal, body };
    const response = await within(timeout, late, () => sendSolving(wire, send, how));
    hangUp.signal.addEventListener('abort', () => discard(response));
    forGood(() => requireNoRedirect(this.#of.request, response));
    return response;
  }

  /**
   * @param {unknown} failure
   * @param {Facts} facts
   * @returns {Interruption}
   */
  #interruption(failure, facts) {
    if (failure instanceof SporfError) {
      return { error: failure, mayPass: false };
    }
    const error = end(begin(this.#of.request, this.#of.settings.onVerdict), failure, facts);
    // Only a GET is safe to send twice.
    return { error, mayPass: this.#of.request.method === 'GET' && this.#mayPass(failure) };
  }

  /** @param {unknown} failure */
  #mayPass(failure) {
    if (failure instanceof PolicyError) {
      return typeof this.#of.settings.policy === 'function' || this.#of.settings.policy instanceof URL;
    }
    return failure instanceof NetworkFailure || (failure instanceof Outage && !(failure instanceof Hopeless));
  }
}

/** @param {() => void} check whose failure no retry can cure */
function forGood(check) {
  try {
    check();
  } catch (failure) {
    throw new Hopeless(messageOf(failure));
  }
}
