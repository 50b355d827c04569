import { Page } from './page.js';
import { isBlockedPage } from './signals.js';

/**
 * @import { Departure } from './gate.js'
 * @import { Site } from './site.js'
 */

/** Which page each tab shows. */
export class Tabs {
  /** @type {Map<number, Page>} */
  #pages = new Map();

  /** @param {number} tabId */
  get(tabId) {
    return this.#pages.get(tabId);
  }

  /**
   * The page that a request's response will belong to.
   *
   * @param {Site} site
   * @param {Departure} request
   * @param {Page} [redirecting] that of the hop before
   */
  pageOf(site, { tabId, type, cookieStoreId = '' }, redirecting) {
    const known = type === 'main_frame' ? redirecting : this.#pages.get(tabId);
    if (known?.site === site) {
      return known;
    }
    return new Page(site, cookieStoreId, type === 'main_frame' ? (page) => this.#show(tabId, page) : undefined);
  }

  /**
   * @param {number} tabId
   * @param {string} url of the document that it now has
   */
  committed(tabId, url) {
    const page = this.#pages.get(tabId);
    if (page && (isBlockedPage(url) || URL.parse(url)?.origin === page.site.origin)) {
      page.show();
    } else if (url !== 'about:blank') {
      this.forget(tabId);
    }
  }

  /** @param {number} tabId */
  forget(tabId) {
    this.#pages.get(tabId)?.leave();
    this.#pages.delete(tabId);
  }

  /**
   * @param {number} tabId
   * @param {Page} page
   */
  #show(tabId, page) {
    this.forget(tabId);
    page.tabId = tabId;
    this.#pages.set(tabId, page);
  }
}
