import { pause } from '../client/waiting.js';

/**
 * @import { SporfError } from '../client/error.js'
 * @import { Proof } from '../client/proof.js'
 * @import { Part } from './connection.js'
 * @import { Subscription } from './subscription.js'
 * @import { EventFields } from './wire.js'
 */

/**
 * @typedef {MessageEvent<string> & { sporf: Proof }} SporfEvent
 * @typedef {Event & { sporf: Proof, lost: boolean }} OpenEvent `lost` says that events before this may be missing
 * @typedef {Event & { error: SporfError }} FailureEvent
 */

const CONNECTING = 0;
const OPEN = 1;
const CLOSED = 2;

const USUAL_RETRY = 1000;
const SHORTEST_RETRY = 100;
const LONGEST_BACK_OFF = 30_000;

/** An EventSource that fires an event only once it is provisional, and that tells a cut from an end. */
export class SporfEventSource extends EventTarget {
  /** @readonly */ CONNECTING = CONNECTING;
  /** @readonly */ OPEN = OPEN;
  /** @readonly */ CLOSED = CLOSED;

  /** @type {((event: OpenEvent) => unknown) | null} */
  onopen = null;
  /** @type {((event: SporfEvent) => unknown) | null} */
  onmessage = null;
  /** @type {((event: FailureEvent) => unknown) | null} */
  onerror = null;

  #subscription;
  #lastEventId;
  #closed;
  #isOpen = false;
  #wasOpen = false;
  #retry = USUAL_RETRY;
  #failures = 0;
  /** @type {Proof | null} */
  #end = null;

  /**
   * @param {Subscription} subscription
   * @param {string} [lastEventId]
   */
  constructor(subscription, lastEventId) {
    super();
    this.#subscription = subscription;
    this.#lastEventId = String(lastEventId ?? '');
    this.addEventListener('open', (event) => this.onopen?.(/** @type {OpenEvent} */ (event)));
    this.addEventListener('message', (event) => this.onmessage?.(/** @type {SporfEvent} */ (event)));
    this.addEventListener('error', (event) => this.onerror?.(/** @type {FailureEvent} */ (event)));
    this.#closed = this.#follow();
    this.#closed.catch(() => {}); // Nobody has to wait for it.
  }

  get url() {
    return this.#subscription.request.url;
  }

  get readyState() {
    if (this.#subscription.signal.aborted) {
      return CLOSED;
    }
    return this.#isOpen ? OPEN : CONNECTING;
  }

  /** The last id that was verified. A later subscription can go on from it. */
  get lastEventId() {
    return this.#lastEventId;
  }

  /**
   * Resolves with the end marker's proof once the server has ended the stream, or with null after `close`. Rejects with
   * the error after which no reconnecting would help.
   */
  get closed() {
    return this.#closed;
  }

  close() {
    this.#subscription.close();
  }

  async #follow() {
    const { signal } = this.#subscription;
    while (!signal.aborted) {
      const interruption = await this.#subscription.connect(this.#lastEventId, (part) => this.#take(part));
      this.#isOpen = false;
      if (!interruption || signal.aborted) {
        break;
      }
      const { error, mayPass } = interruption;
      if (!mayPass) {
        this.close();
      }
      this.dispatchEvent(Object.assign(new Event('error'), { error }));
      if (!mayPass) {
        throw error;
      }
      await pause(this.#backOff(), signal).catch(() => {});
    }
    this.close();
    return this.#end;
  }

  /** @param {Part} part */
  #take(part) {
    const prove = () => this.#subscription.pursue(part.provisional);
    if (part.kind === 'head') {
      // Without an id, the server was not told where the last connection had stopped.
      const lost = part.lost || (this.#wasOpen && !this.#lastEventId);
      this.#isOpen = this.#wasOpen = true;
      this.dispatchEvent(Object.assign(new Event('open'), { lost, sporf: prove() }));
    } else if (part.kind === 'block') {
      this.#fire(part.event, prove);
    } else {
      this.#end = prove();
    }
  }

  /**
   * @param {EventFields} event
   * @param {() => Proof} prove is not called for a heartbeat, which needs no seal
   */
  #fire({ name, data, id, retry }, prove) {
    this.#failures = 0;
    this.#lastEventId = id ?? this.#lastEventId;
    this.#retry = Math.max(retry ?? this.#retry, SHORTEST_RETRY);
    if (data !== undefined) {
      const init = { data, lastEventId: this.#lastEventId, origin: new URL(this.url).origin };
      this.dispatchEvent(Object.assign(new MessageEvent(name, init), { sporf: prove() }));
    }
  }

  /** Spread out, since a server that stops cuts all its subscribers at once. */
  #backOff() {
    const doubled = Math.min(this.#retry * 2 ** this.#failures++, LONGEST_BACK_OFF);
    return Math.round(Math.max(this.#retry, doubled) * (1 + Math.random() / 2));
  }
}
