// Firefox sends a window's webRequest events in batches, and acts on none until all of a batch are answered. A listener
// that waits for a proof would so hold up other sites, and could wait for ever on the request for that very proof.
// Whatever waits therefore listens from a frame of its own, and for its one request only.

/** @import { Departure, Ruling } from './gate.js' */

export class Lane {
  #frame = document.createElement('iframe');
  /** @type {Promise<typeof browser>} */
  #api = new Promise((resolve) => {
    this.#frame.onload = () => resolve(Object(this.#frame.contentWindow).browser);
    this.#frame.src = 'background/lane.html';
    document.documentElement.append(this.#frame);
  });

  /**
   * Has a rule decide one event of a request.
   *
   * @param {'onBeforeSendHeaders' | 'onHeadersReceived'} name
   * @param {Departure} request
   * @param {(details: any) => Promise<Ruling>} rule
   * @returns {Promise<() => void>} which stops listening
   */
  async listen(name, { requestId, url, tabId, type }, rule) {
    const { webRequest, runtime } = await this.#api;
    const event = Object(webRequest[name]); // The two events have no common type.
    const { hostname, pathname } = new URL(url);
    /** @param {{ requestId: string, url: string }} details */
    const listener = (details) => (details.requestId === requestId && details.url === url ? rule(details) : {});
    const lines = name === 'onHeadersReceived' ? 'responseHeaders' : 'requestHeaders';
    event.addListener(listener, { urls: [`*://${hostname}${pathname}*`], tabId, types: [type] }, ['blocking', lines]);
    await runtime.getPlatformInfo(); // Once this is answered, Firefox has the listener too.
    return () => event.removeListener(listener);
  }
}
