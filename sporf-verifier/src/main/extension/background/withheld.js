import { Outage } from '../../js/client/error.js';

/** A response's body, which the page gets only as it is released. */
export class Withheld {
  #filter;
  #withholds;
  #hasStarted = false;
  #hasGivenWay = false;
  #isClosed = false;
  /** @type {ReadableStreamDefaultController<Uint8Array> | undefined} */
  #source;
  /** How many bytes have come. */
  length = 0;
  /** Why Firefox does not route the body through here, if it does not. @type {Outage | undefined} */
  failure;

  /**
   * To be made in `onBeforeRequest`. Any later, and a script's cached bytecode would go around the filter.
   *
   * @param {string} requestId
   * @param {boolean} withholds false to let the page have each byte as it comes
   */
  constructor(requestId, withholds) {
    this.#withholds = withholds;
    /** The bytes as they come, without content coding. */
    this.response = new Response(
      new ReadableStream({ start: (source) => (this.#source = source), cancel: () => (this.#source = undefined) }),
    );
    this.#filter = browser.webRequest.filterResponseData(requestId);
    this.#filter.onstart = () => this.#start();
    this.#filter.ondata = ({ data }) => this.#take(new Uint8Array(data));
    this.#filter.onstop = () => this.#stop();
    this.#filter.onerror = () => this.#fail();
  }

  /** @param {Uint8Array} bytes that have verified */
  release(bytes) {
    if (this.#withholds && bytes.length > 0 && this.#isOpen()) {
      this.#filter.write(bytes);
    }
  }

  /** Ends the body with what has been released. */
  close() {
    this.#isClosed = true;
    this.#source = undefined;
    if (this.#withholds && this.#isOpen()) {
      this.#filter.close();
    }
  }

  /** For a hop that another has followed, on what may be the same channel. */
  giveWay() {
    this.#hasGivenWay = !this.#hasStarted;
  }

  #start() {
    this.#hasStarted = true;
    if (this.#hasGivenWay) {
      this.#filter.disconnect();
    } else if (this.#isClosed) {
      this.close();
    }
  }

  /** @param {Uint8Array} bytes */
  #take(bytes) {
    this.length += bytes.length;
    this.#source?.enqueue(bytes);
    if (!this.#withholds) {
      this.#filter.write(bytes);
    }
  }

  #stop() {
    this.#source?.close();
    this.#source = undefined;
    if (!this.#withholds) {
      this.#filter.close();
    }
  }

  #fail() {
    const when = 'as it does for a link with a download attribute';
    this.failure = new Outage(`Firefox kept the body from the extension (${this.#filter.error}), ${when}`);
    this.#source?.error(this.failure);
    this.#source = undefined;
  }

  #isOpen() {
    return ['transferringdata', 'finishedtransferringdata'].includes(this.#filter.status);
  }
}
