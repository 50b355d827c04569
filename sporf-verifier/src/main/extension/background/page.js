import { Outage } from '../../js/client/error.js';
import { paint, showBlocked, showWarning } from './signals.js';

/**
 * @import { Verdict } from '../../js/verifier/verdict.js'
 * @import { Entry } from './entry.js'
 * @import { Site } from './site.js'
 * @import { Withheld } from './withheld.js'
 */

/** @typedef {'sealed' | 'provisional' | 'unavailable' | 'rejected'} State */

const MAX_ENTRIES = 200;
const MAX_PARKED = 4096;
const MAX_KEPT_BYTES = 8 << 20;

/** From the worst to the best. @type {State[]} */
const STATES = ['rejected', 'unavailable', 'provisional', 'sealed'];

/** The responses of one page load. A page of another origin, or a shared worker, has one that no tab shows. */
export class Page {
  /** @type {Set<Entry>} */
  #entries = new Set();
  /** The worst so far, which outlasts the entry. @type {{ url: string, verdict: Verdict } | undefined} */
  #failure;
  #isBlocked = false;
  /** @type {Withheld[]} */
  #parked = [];
  #onFirstEntry;
  /** Set while a tab shows this page. @type {number | undefined} */
  tabId;
  /** Of a response that was released and will never be sealed. @type {Verdict | undefined} */
  lostSeal;
  /** Whom its newest signed response was for. @type {string | undefined} */
  subject;

  /**
   * @param {Site} site
   * @param {string} cookieStoreId
   * @param {(page: Page) => void} [onFirstEntry] until then, the tab still shows the page before
   */
  constructor(site, cookieStoreId, onFirstEntry) {
    this.#onFirstEntry = onFirstEntry;
    this.site = site;
    this.subjects = site.subjectsIn(cookieStoreId);
  }

  /** @returns {State} */
  get state() {
    const verdicts = [this.#failure?.verdict, ...Array.from(this.#entries, (entry) => entry.verdict)];
    const states = verdicts.map((verdict) => verdict?.verdict);
    return STATES.find((state) => states.includes(state)) ?? 'provisional';
  }

  /** @param {Entry} entry */
  add(entry) {
    this.#entries.add(entry);
    if (this.#entries.size > MAX_ENTRIES) {
      const [, oldestButTheDocument] = this.#entries;
      this.#entries.delete(oldestButTheDocument);
    }
    this.#onFirstEntry?.(this);
    this.#onFirstEntry = undefined;
    this.changed();
  }

  /** @param {Entry} entry */
  remove(entry) {
    this.#entries.delete(entry);
    this.changed();
  }

  /** @param {string} id */
  find(id) {
    return [...this.#entries].find((entry) => entry.id === id);
  }

  /**
   * Leaves a body without an end for as long as the page lasts, if there is room.
   *
   * @param {Withheld} body
   */
  park(body) {
    return this.tabId !== undefined && this.#parked.length < MAX_PARKED && this.#parked.push(body) > 0;
  }

  /** Its tab no longer shows it. */
  leave() {
    this.tabId = undefined;
    this.#parked.splice(0).forEach((body) => body.close());
  }

  requireNoLostSeal() {
    if (this.lostSeal) {
      throw new Outage(`${this.lostSeal.detail}. Load the page again`);
    }
  }

  /**
   * @param {Entry} entry
   * @param {Verdict} verdict
   */
  async fail(entry, verdict) {
    const { url } = entry.summary();
    if (this.#failure?.verdict.verdict !== 'rejected') {
      this.#failure = { url, verdict };
      this.show();
    }
    if (this.tabId !== undefined && this.site.blocks && entry.isVital && !this.#isBlocked) {
      this.#isBlocked = true;
      await showBlocked(this.tabId, { url, verdict, isUnreachable: entry.isUnreachable, retry: this.#address() });
    }
  }

  changed() {
    let room = MAX_KEPT_BYTES;
    for (const entry of [...this.#entries].reverse()) {
      const size = entry.body?.length ?? 0;
      entry.body = size <= room ? entry.body : undefined;
      room -= size <= room ? size : 0;
    }
    if (this.tabId !== undefined) {
      paint(this.tabId, this.state, this.subject);
    }
  }

  /** Firefox resets a tab's badge and styles with each document. */
  show() {
    this.changed();
    if (this.tabId !== undefined && this.#failure && !this.site.blocks) {
      showWarning(this.tabId);
    }
  }

  summary() {
    return {
      origin: this.site.origin,
      blocks: this.site.blocks,
      state: this.state,
      failure: this.#failure,
      subject: this.subject,
      stranger: this.subjects.stranger,
      responses: Array.from(this.#entries, (entry) => entry.summary()),
    };
  }

  /** Where the document can be had again, unless a form asked for it. */
  #address() {
    const document = Array.from(this.#entries, (entry) => entry.summary()).findLast(({ type }) => type === 'main_frame');
    return document?.method === 'GET' ? document.url : undefined;
  }
}
