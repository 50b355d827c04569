/**
 * Over HTTP/1.1 all of a browser's tabs share six connections to a host, so only one tab keeps a request open for news.
 * It tells the others that there is some, and never what: each fetches it, and verifies it, for itself.
 */
import { root } from './common/api.js';
import { persist } from './common/shell.js';

/** The tab that listens may have been put to sleep. */
const LOOK_ANYWAY_MILLIS = 15_000;

/**
 * Follows one kind of news until the signal aborts. A tab that fails or is closed leaves the listening to another.
 * @param {string} name the same in each tab
 * @param {object} ways
 * @param {(tell: () => void) => Promise<void>} ways.listen keeps a request open, and tells of what it brings
 * @param {() => Promise<void>} ways.look fetches what is new, without waiting
 * @param {AbortSignal} signal
 */
export async function followInOneTab(name, { listen, look }, signal) {
  const key = `${root.pathname} ${name}`;
  const others = new BroadcastChannel(key);
  const tell = () => others.postMessage(null);
  let news = new AbortController();
  others.onmessage = () => news.abort();

  async function listenOrLook() {
    news = new AbortController();
    try {
      signal.throwIfAborted();
      await navigator.locks.request(key, { ifAvailable: true }, (lock) => (lock ? listen(tell).finally(tell) : look()));
    } catch (error) {
      if (!signal.aborted) {
        throw error;
      }
    }
  }

  while (!signal.aborted) {
    await persist(listenOrLook);
    // This lock is granted once no tab listens.
    const sooner = AbortSignal.any([signal, news.signal, AbortSignal.timeout(LOOK_ANYWAY_MILLIS)]);
    await navigator.locks.request(key, { mode: 'shared', signal: sooner }, () => {}).catch(() => {});
  }
  others.close();
}
