import { discard } from '../client/body.js';
import { requireNoRedirect, requireVerifiable } from '../client/checks.js';
import { messageOf, Outage, SporfError } from '../client/error.js';
import { HoldQueue, proofsOf } from '../client/hold-queue.js';
import { subjectOf } from '../client/options.js';
import { begin, end, NetworkFailure, pursueSeal } from '../client/outcome.js';
import { Outgoing } from '../client/outgoing.js';
import { within } from '../client/waiting.js';
import { PolicyError } from '../policy/policy.js';
import { sendSolving } from '../puzzle/rounds.js';
import { utf8 } from '../wire/bytes.js';
import { readStream } from './connection.js';
import { Hopeless } from './inbox.js';

/**
 * @import { Init, Settings } from '../client/options.js'
 * @import { Provisional, Verifier } from '../client/verifier.js'
 * @import { Part } from './connection.js'
 */

/**
 * What `sporf.fetch` takes, and the id of the last event that the caller has.
 *
 * @typedef {Init & { lastEventId?: string }} StreamInit
 * @typedef {{ error: SporfError, mayPass: boolean }} Interruption
 */

const HEAD_TIMEOUT = 30_000;

/** Makes the connections of one subscription, each with a new nonce. */
export class Connector {
  #settings;
  #verifier;
  #subject;
  #request;
  #outgoing;
  #closing = new AbortController();
  signal = this.#closing.signal;

  /**
   * @param {Settings} settings
   * @param {Verifier} verifier
   * @param {string | URL} url
   * @param {StreamInit} [init]
   */
  constructor(settings, verifier, url, init) {
    if (settings.reportOnly) {
      throw new TypeError('sporf.subscribe has no report-only mode. Until you enforce, use an EventSource');
    }
    const after = proofsOf(init?.after ?? []);
    this.#settings = settings;
    this.#verifier = verifier;
    this.#subject = subjectOf(init, settings);
    this.#request = new Request(url, { ...init, signal: this.signal });
    if (this.#request.headers.has('Last-Event-ID')) {
      throw new TypeError('sporf.subscribe sets Last-Event-ID itself. Give the first one as the option lastEventId');
    }
    this.url = this.#request.url;
    const reading = Outgoing.read(this.#request, settings.maxBodySize);
    this.#outgoing = new HoldQueue().hold(reading, after, async (outgoing) => outgoing);
    this.#outgoing.catch(() => {}); // The first connection reports it.
    const given = init?.signal;
    given?.addEventListener('abort', () => this.close(), { signal: this.signal });
    if (given?.aborted) {
      this.close();
    }
  }

  close() {
    this.#closing.abort();
  }

  /**
   * Reads one connection for as long as it lasts.
   *
   * @param {string} lastEventId
   * @param {(part: Part) => void} deliver
   * @returns {Promise<Interruption | undefined>} nothing after an end marker or an abort
   */
  async connect(lastEventId, deliver) {
    /** @type {{ sent: boolean, status?: number }} */
    const facts = { sent: false };
    const hangUp = new AbortController();
    let ended = () => {};
    try {
      const request = await this.#toWire(lastEventId);
      ended = await this.#verifier.expect(request);
      facts.sent = true;
      const response = await this.#send(request, hangUp);
      facts.status = response.status || undefined;
      const answer = { request, response, arrival: Date.now(), subject: this.#subject };
      for await (const part of readStream(this.#verifier, answer, this.#settings.maxBodySize)) {
        this.signal.throwIfAborted();
        deliver(part);
      }
      return undefined;
    } catch (failure) {
      return this.signal.aborted ? undefined : this.#interruption(failure, facts);
    } finally {
      hangUp.abort();
      ended();
    }
  }

  /**
   * The proof of a part, whose seal is asked for from now on.
   *
   * @param {Provisional} provisional
   */
  pursue(provisional) {
    const progress = begin(this.#request, this.#settings.onVerdict);
    pursueSeal(progress, provisional);
    return progress.proof;
  }

  /** @param {string} lastEventId */
  async #toWire(lastEventId) {
    forGood(() => requireVerifiable(this.#request));
    const wire = await (await this.#outgoing).toWire(this.#settings.exemptFields);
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
    const { body } = await this.#outgoing;
    this.signal.throwIfAborted();
    this.signal.addEventListener('abort', () => hangUp.abort(), { signal: hangUp.signal });
    const { referrer, referrerPolicy } = wire;
    const late = () =>
      `no answer came within ${HEAD_TIMEOUT / 1000} s. Over HTTP/1.1, a browser's six connections may all be in use`;
    /** @param {Request} request */
    const send = (request) =>
      this.#settings.fetch(request, { referrer, referrerPolicy, signal: hangUp.signal }).catch((cause) => {
        throw new NetworkFailure(cause);
      });
    const how = { maxBits: this.#settings.maxPuzzleBits, signal: hangUp.signal, body };
    const response = await within(HEAD_TIMEOUT, late, () => sendSolving(wire, send, how));
    hangUp.signal.addEventListener('abort', () => discard(response));
    forGood(() => requireNoRedirect(this.#request, response));
    return response;
  }

  /**
   * @param {unknown} failure
   * @param {{ sent: boolean, status?: number }} facts
   * @returns {Interruption}
   */
  #interruption(failure, facts) {
    if (failure instanceof SporfError) {
      return { error: failure, mayPass: false };
    }
    const error = end(begin(this.#request, this.#settings.onVerdict), failure, facts);
    // Only a GET is safe to send twice.
    return { error, mayPass: this.#request.method === 'GET' && this.#mayPass(failure) };
  }

  /** @param {unknown} failure */
  #mayPass(failure) {
    if (failure instanceof PolicyError) {
      return typeof this.#settings.policy === 'function' || this.#settings.policy instanceof URL;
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
