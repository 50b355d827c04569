import { HoldQueue, proofsOf } from '../client/hold-queue.js';
import { subjectOf, timeoutOf } from '../client/options.js';
import { begin, end, pursueSeal } from '../client/outcome.js';
import { Outgoing } from '../client/outgoing.js';
import { unlessAborted } from '../client/waiting.js';
import { parts } from '../parts/parts.js';

/**
 * @import { Init, Settings } from '../client/options.js'
 * @import { Provisional, Verifier } from '../client/verifier.js'
 * @import { Part } from './connection.js'
 * @import { Interruption } from './connector.js'
 */

/**
 * What `sporf.fetch` takes, and the id of the last event that the caller has.
 *
 * @typedef {Init & { lastEventId?: string }} StreamInit
 */

/** What one call of `subscribe` asks for. It refuses a wrong call at once, and leaves the connections to a part. */
export class Subscription {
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
    this.settings = settings;
    this.verifier = verifier;
    this.subject = subjectOf(init, settings);
    this.timeout = timeoutOf(init, settings.timeout);
    this.request = new Request(url, { ...init, signal: this.signal });
    if (this.request.headers.has('Last-Event-ID')) {
      throw new TypeError('sporf.subscribe sets Last-Event-ID itself. Give the first one as the option lastEventId');
    }
    const reading = Outgoing.read(this.request, settings.maxBodySize);
    this.outgoing = new HoldQueue().hold(reading, after, async (outgoing) => outgoing);
    this.outgoing.catch(() => {}); // The first connection reports it.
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
   * @param {string} lastEventId
   * @param {(part: Part) => void} deliver
   * @returns {Promise<Interruption | undefined>}
   */
  connect(lastEventId, deliver) {
    return unlessAborted(parts.streams(), this.signal).then(
      ({ Connector }) => new Connector(this).connect(lastEventId, deliver),
      (failure) =>
        this.signal.aborted
          ? undefined
          : { error: end(begin(this.request, this.settings.onVerdict), failure, { sent: false }), mayPass: true },
    );
  }

  /**
   * The proof of a part, whose seal is asked for from now on.
   *
   * @param {Provisional} provisional
   */
  pursue(provisional) {
    const progress = begin(this.request, this.settings.onVerdict);
    pursueSeal(progress, provisional);
    return progress.proof;
  }
}
