// Loads a part of the bundle. The browser checks it against a hash in the first file before it runs, so a server that
// has since gone bad can only withhold it.

import { messageOf, Outage } from '../client/error.js';
import { within } from '../client/waiting.js';
import { trustedUrl } from './trusted-url.js';

const TIMEOUT = 30_000;
const PLAIN_FETCH = globalThis.fetch;

/**
 * @param {string} file beside the first
 * @param {string} integrity
 * @param {() => unknown[]} shared what it uses of the first file. An import of that would be neither pinned nor the same
 * @returns {() => Promise<unknown>}
 */
export function pinned(file, integrity, shared) {
  /** @type {Promise<unknown> | undefined} */
  let loading;
  let hasFailed = false;
  return () => {
    // No hash is checked of a module that the browser has already, and a server can plant one with a Link field. So
    // the URL is one that nobody can foresee. As a fragment, that spares the caches, until one may hold a wrong copy.
    const unique = crypto.getRandomValues(new Uint32Array(4)).join('-');
    const url = new URL(`${file}${hasFailed ? '?' : '#'}${unique}`, import.meta.url).href;
    const load = globalThis.document ? inPage : inWorker;
    return (loading ??= within(TIMEOUT, () => 'it did not come in time', () => load(url, integrity))
      .then((part) => part.default(shared()))
      .catch((cause) => {
        loading = undefined;
        hasFailed = true;
        const advice = 'If Sporf was upgraded on the server, reload the page';
        throw new Outage(`the part ${file} of sporf.js could not be loaded: ${messageOf(cause)}. ${advice}`, { cause });
      }));
  };
}

/**
 * `import()` takes no hash, but finds the module that a script element has loaded, and so fetches nothing.
 *
 * @param {string} url
 * @param {string} integrity
 */
async function inPage(url, integrity) {
  const script = document.createElement('script');
  const nonce = /** @type {HTMLElement | null} */ (document.querySelector('script[nonce]'))?.nonce ?? '';
  await new Promise((onload, reject) => {
    const onerror = () => reject('it is missing, was changed, or is not allowed by the Content Security Policy');
    document.head.append(Object.assign(script, { type: 'module', integrity, nonce, onload, onerror, src: trustedUrl(url) }));
  }).finally(() => script.remove());
  return import(url);
}

/**
 * @param {string} url
 * @param {string} integrity
 */
async function inWorker(url, integrity) {
  const response = await PLAIN_FETCH(url, { integrity });
  const copy = URL.createObjectURL(new Blob([await response.blob()], { type: 'text/javascript' }));
  return import(copy).finally(() => URL.revokeObjectURL(copy));
}
