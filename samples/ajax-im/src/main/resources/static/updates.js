/** The long poll, which brings new messages and the buddy list. */
import { api } from './common/api.js';
import { persist } from './common/shell.js';
import { followInOneTab } from './tabs.js';

/** @typedef {{ messages: import('./conversation.js').Message[], buddies: import('./buddies.js').Buddy[] }} Update */

/** The server answers within 15 seconds, even if nothing is new. */
const TIMEOUT_MILLIS = 25_000;

export class Updates {
  #following = new AbortController();
  /** The id after which messages are new, by the last answer that was sealed. */
  #sealedAfter = '';
  #user;
  #show;

  /**
   * @param {string} user
   * @param {(update: Update, proof: import('./common/api.js').Proof) => void} show
   */
  constructor(user, show) {
    this.#user = user;
    this.#show = show;
  }

  /** Begins, or begins again. It resolves with the first answer, so history that is read afterwards leaves no gap. */
  async follow() {
    this.#following.abort();
    const { signal } = (this.#following = new AbortController());
    let after = this.#sealedAfter;
    let listTag = ''; // Without one, the server answers at once.

    const poll = async () => {
      const query = new URLSearchParams({ after, listTag });
      listTag = '';
      const { data, proof } = await api(`updates?${query}`, { signal, timeout: TIMEOUT_MILLIS });
      ({ after, listTag } = data);
      proof.sealed.then(() => (this.#sealedAfter = data.after)).catch(() => {});
      this.#show(data, proof);
      return data;
    };
    const look = async () => {
      do {
        listTag = '';
      } while (!signal.aborted && (await poll()).more);
    };
    /** @param {() => void} tell */
    const listen = async (tell) => {
      if (!listTag) {
        return look(); // The last poll failed, and the user should soon see whether this one does.
      }
      for (;;) {
        await poll();
        tell();
      }
    };

    await persist(() => look().catch((error) => signal.aborted || Promise.reject(error)));
    followInOneTab(`updates ${this.#user}`, { listen, look }, signal);
  }
}
