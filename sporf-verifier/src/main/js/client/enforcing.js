import { sendSolving } from '../puzzle/rounds.js';
import { discard, readBody } from './body.js';
import { looksSigned, requireNoRedirect, requireVerifiable } from './checks.js';
import { Outage } from './error.js';
import { HoldQueue, proofsOf } from './hold-queue.js';
import { subjectOf } from './options.js';
import { begin, end, NetworkFailure, pursueSeal } from './outcome.js';
import { Outgoing } from './outgoing.js';
import { verifiedResponse } from './response.js';
import { unlessAborted } from './waiting.js';

/**
 * @import { Init, Settings } from './options.js'
 * @import { Verifier } from './verifier.js'
 */

/** The `fetch` that gives the application nothing but verified responses. */
export class Enforcing {
  #settings;
  #verifier;
  #queue = new HoldQueue();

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
    const proofs = init?.after === undefined || init.after === null ? undefined : proofsOf(init.after);
    const subject = subjectOf(init, this.#settings);
    const request = new Request(input, init);
    const reading = Outgoing.read(request, this.#settings.maxBodySize);
    /** @param {Outgoing} outgoing */
    const send = (outgoing) => this.#send(request, outgoing);
    const { wire, response, arrival, ended } = await (proofs
      ? this.#queue.hold(reading, proofs, send)
      : send(await reading));

    try {
      requireNoRedirect(request, response);
      const body = looksSigned(response) ? await this.#read(response, request.signal) : new Uint8Array();
      const verifying = this.#verifier.verifyWhole({ request: wire, response, body, arrival, subject });
      const provisional = await unlessAborted(verifying, request.signal);
      const progress = begin(request, this.#settings.onVerdict);
      pursueSeal(progress, provisional);
      return verifiedResponse(response, body, progress.proof, this.#settings.passUnverified);
    } catch (failure) {
      discard(response);
      throw this.#fail(request, failure, { sent: true, status: response.status || undefined });
    } finally {
      ended();
    }
  }

  /**
   * Sends the request, answers its puzzles, and waits for the response's headers.
   *
   * @param {Request} request
   * @param {Outgoing} outgoing
   */
  async #send(request, outgoing) {
    const { wire, ended } = await this.#prepare(request, outgoing).catch((failure) => {
      throw this.#fail(request, failure, { sent: false, request: outgoing.handBack() });
    });
    const how = { maxBits: this.#settings.maxPuzzleBits, signal: request.signal, body: outgoing.body };
    try {
      const response = await sendSolving(wire, this.#settings.fetch, how);
      return { wire, response, arrival: Date.now(), ended };
    } catch (cause) {
      ended();
      const isRefused = cause instanceof Outage;
      const facts = { sent: true, status: isRefused ? cause.status : undefined };
      throw this.#fail(request, isRefused ? cause : new NetworkFailure(cause), facts);
    }
  }

  /**
   * @param {Request} request
   * @param {Outgoing} outgoing
   */
  async #prepare(request, outgoing) {
    requireVerifiable(request);
    const wire = await outgoing.toWire(this.#settings.exemptFields);
    return { wire, ended: await this.#verifier.expect(request) };
  }

  /**
   * @param {Response} response
   * @param {AbortSignal} signal
   */
  #read(response, signal) {
    return readBody(response, this.#settings.maxBodySize, "the response's body", signal).catch((failure) => {
      throw failure instanceof Outage ? failure : new NetworkFailure(failure);
    });
  }

  /**
   * @param {Request} request
   * @param {unknown} failure
   * @param {Parameters<typeof end>[2]} facts
   */
  #fail(request, failure, facts) {
    const { aborted, reason } = request.signal;
    return aborted ? reason : end(begin(request, this.#settings.onVerdict), failure, facts);
  }
}
