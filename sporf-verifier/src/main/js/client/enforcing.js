import { sendSolving } from '../puzzle/rounds.js';
import { discard } from './body.js';
import { looksSigned, requireNoRedirect, requireVerifiable } from './checks.js';
import { readInTime, sendInTime } from './deadline.js';
import { Outage } from './error.js';
import { HoldQueue, proofsOf } from './hold-queue.js';
import { subjectOf, timeoutOf } from './options.js';
import { begin, end, pursueSeal } from './outcome.js';
import { Outgoing } from './outgoing.js';
import { verifiedResponse } from './response.js';
import { requireNotBlocked } from './upstream.js';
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
    const timeout = timeoutOf(init, this.#settings.timeout);
    const request = new Request(input, init);
    const reading = Outgoing.read(request, this.#settings.maxBodySize);
    /** @param {Outgoing} outgoing */
    const send = (outgoing) => this.#send(request, outgoing, timeout);
    const { wire, response, arrival, ended } = await (proofs
      ? this.#queue.hold(reading, proofs, send)
      : send(await reading));

    try {
      requireNoRedirect(request, response);
      const read = () => readInTime(this.#settings, response, request.signal, timeout);
      await requireNotBlocked(request, response, read);
      const body = looksSigned(response) ? await read() : new Uint8Array();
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
   * @param {number} timeout
   */
  async #send(request, outgoing, timeout) {
    const { wire, ended } = await this.#prepare(request, outgoing).catch((failure) => {
      throw this.#fail(request, failure, { sent: false, request: outgoing.handBack() });
    });
    const how = { maxBits: this.#settings.maxPuzzleBits, signal: request.signal, body: outgoing.body };
    try {
      const response = await sendSolving(wire, (each) => sendInTime(this.#settings, each, timeout), how);
      return { wire, response, arrival: Date.now(), ended };
    } catch (cause) {
      ended();
      throw this.#fail(request, cause, { sent: true, status: cause instanceof Outage ? cause.status : undefined });
    }
  }

  /**
   * @param {Request} request
   * @param {Outgoing} outgoing
   */
  async #prepare(request, outgoing) {
    requireVerifiable(request);
    const wire = await outgoing.toWire(this.#settings.exemptFields);
    await unlessAborted(this.#verifier.requireAllowed(new URL(request.url).origin), request.signal);
    return { wire, ended: await this.#verifier.expect(request) };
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
