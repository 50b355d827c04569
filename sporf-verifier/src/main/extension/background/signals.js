// What the user sees without asking. A tab may be gone by the time that it is told, which is no error.

/**
 * @import { Verdict } from '../../js/verifier/verdict.js'
 * @import { State } from './page.js'
 */

const BLOCKED_PAGE = browser.runtime.getURL('pages/blocked.html');

const BADGES = {
  sealed: { text: '✓', color: '#14693c', title: 'sealed' },
  provisional: { text: '…', color: '#7a5200', title: 'provisional' },
  unavailable: { text: '!', color: '#7a5200', title: 'something could not be verified' },
  rejected: { text: '✕', color: '#b01e28', title: 'something failed verification' },
};

/** Of the user's origin, so that no style of the page overrides it. */
const WARNING = `html::before {
  all: initial !important;
  content: 'Sporf: this page did not verify. The toolbar button says why.' !important;
  position: fixed !important;
  inset: 0 0 auto !important;
  z-index: 2147483647 !important;
  padding: 6px !important;
  background: #b01e28 !important;
  color: #fff !important;
  font: 600 14px system-ui !important;
  text-align: center !important;
  pointer-events: none !important;
}`;

/**
 * @param {number} tabId
 * @param {State} state
 * @param {string} [subject]
 */
export function paint(tabId, state, subject) {
  const { text, color, title } = BADGES[state];
  const whom = subject === undefined ? '' : `, for ${subject}`;
  Promise.allSettled([
    browser.browserAction.setBadgeText({ tabId, text }),
    browser.browserAction.setBadgeBackgroundColor({ tabId, color }),
    browser.browserAction.setTitle({ tabId, title: `Sporf: ${title}${whom}` }),
  ]);
}

/** @param {number} tabId */
export function showWarning(tabId) {
  browser.tabs.insertCSS(tabId, { code: WARNING, cssOrigin: 'user', runAt: 'document_start' }).catch(() => {});
}

/**
 * @param {number} tabId
 * @param {{ url: string, verdict: Verdict, isUnreachable: boolean, retry?: string }} why
 */
export async function showBlocked(tabId, { url, verdict, isUnreachable, retry = '' }) {
  const query = new URLSearchParams({ url, reason: verdict.reason ?? verdict.verdict, detail: `${verdict.detail}`, retry });
  if (isUnreachable) {
    query.set('meaning', 'unreachable');
  }
  await browser.tabs.update(tabId, { url: `${BLOCKED_PAGE}?${query}` }).catch(() => {});
}

/** @param {string} url */
export function isBlockedPage(url) {
  return url.startsWith(`${BLOCKED_PAGE}?`);
}
