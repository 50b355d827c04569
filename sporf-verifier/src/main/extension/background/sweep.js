// No API lets an extension empty an origin's Cache API or back/forward cache, where an unverified page may have left
// anything. Only a page of that origin can, so one is opened for the purpose, with none of the server's bytes.

import { messageOf, Outage } from '../../js/client/error.js';
import { within } from '../../js/client/waiting.js';
import { utf8 } from '../../js/wire/bytes.js';

/** @import { Departure } from './gate.js' */

const TIMEOUT = 20_000;
const BLANK = '<!doctype html><title>Sporf</title>';
const BLANK_FIELDS = [
  { name: 'content-type', value: 'text/html; charset=utf-8' },
  { name: 'content-security-policy', value: "default-src 'none'" },
  { name: 'x-content-type-options', value: 'nosniff' },
  { name: 'clear-site-data', value: '"cache"' },
  { name: 'cache-control', value: 'no-store' },
];
const EMPTY_CACHES = `(async () => {
  for (const name of (await window.caches?.keys()) ?? []) await window.caches.delete(name);
})()`;

/** Empties an origin's Cache API before its first page in each container. */
export class Sweep {
  #prefix;
  /** @type {Map<string, Promise<void>>} */
  #sweeps = new Map();

  /** @param {string} origin */
  constructor(origin) {
    this.#prefix = `${origin}/sporf/v1/blank?`;
  }

  /** @param {Departure} request */
  owns({ url, type, originUrl }) {
    const isOwn = originUrl?.startsWith(browser.runtime.getURL('')) ?? false;
    return isOwn && type === 'main_frame' && url.startsWith(this.#prefix);
  }

  /** @param {{ tabId: number, cookieStoreId?: string }} tab in whose container a page is wanted */
  before({ tabId, cookieStoreId = '' }) {
    const sweep =
      this.#sweeps.get(cookieStoreId) ??
      this.#run(tabId).catch((failure) => {
        this.#sweeps.delete(cookieStoreId);
        throw new Outage(`the site's caches could not be emptied: ${messageOf(failure)}`);
      });
    this.#sweeps.set(cookieStoreId, sweep);
    return sweep;
  }

  /** @param {number} besideTabId */
  async #run(besideTabId) {
    const { windowId, cookieStoreId } = await browser.tabs.get(besideTabId);
    const url = this.#prefix + crypto.randomUUID();
    const loading = loadingOf(url);
    const tabId = Number((await browser.tabs.create({ url, active: false, windowId, cookieStoreId })).id);
    try {
      await loading;
      const late = () => 'it took too long';
      await within(TIMEOUT, late, () => browser.tabs.executeScript(tabId, { code: EMPTY_CACHES }));
    } finally {
      await browser.tabs.remove(tabId);
    }
  }
}

/** @param {string} url that no other tab has */
async function loadingOf(url) {
  const { promise, resolve, reject } = Promise.withResolvers();
  /** @param {{ url: string }} event */
  const loaded = (event) => event.url === url && resolve(undefined);
  /** @param {{ url: string, error: string }} event */
  const failed = (event) => event.url === url && reject(new Error(`the server cannot be reached (${event.error})`));
  const late = () => 'the server did not answer';
  browser.webNavigation.onCompleted.addListener(loaded);
  browser.webRequest.onErrorOccurred.addListener(failed, { urls: ['<all_urls>'], types: ['main_frame'] });
  try {
    await within(TIMEOUT, late, () => promise);
  } finally {
    browser.webNavigation.onCompleted.removeListener(loaded);
    browser.webRequest.onErrorOccurred.removeListener(failed);
  }
}

/**
 * Turns whatever the server answers into a blank page.
 *
 * @param {Departure} request
 */
export function blankOut({ requestId }) {
  const filter = browser.webRequest.filterResponseData(requestId);
  filter.onstop = () => {
    filter.write(utf8(BLANK));
    filter.close();
  };
}

export function screenBlank() {
  return { responseHeaders: BLANK_FIELDS };
}
