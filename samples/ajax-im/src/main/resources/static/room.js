/** The room: a conversation whose messages come as the signed events of a topic. */
import { api, root, sporf } from './common/api.js';
import { element } from './common/dom.js';
import { Conversation } from './conversation.js';
import { followInOneTab } from './tabs.js';

/** Its place in the address. No user can have this name. */
export const ROOM = '/room';

export class Room extends Conversation {
  status = element('span', { id: 'room-status', class: 'presence live', role: 'status' });
  /** @type {AbortController | undefined} */
  #listening;

  /**
   * @param {string} user
   * @param {import('./conversation.js').Page} page
   */
  constructor(user, page) {
    super(user, ROOM, page);
  }

  /** @override */
  get title() {
    return 'Room';
  }

  /** @override */
  get path() {
    return 'room/messages';
  }

  /** @override */
  get address() {
    return {};
  }

  /**
   * The stream is open only while the room is looked at, and in one tab. The others read the history when it says so.
   * @param {boolean} isWanted
   */
  listen(isWanted) {
    if (!isWanted) {
      this.#listening?.abort();
      this.#listening = undefined;
    } else if (!this.#listening) {
      const { signal } = (this.#listening = new AbortController());
      this.#showLive(false);
      const look = () => this.load().then(() => this.#showLive(true));
      followInOneTab('room', { listen: (tell) => this.#follow(tell, signal), look }, signal);
    }
  }

  /**
   * sporf.js reconnects after a cut. After a rejection that is left to the page, which tells its user first.
   * @param {() => void} tell
   * @param {AbortSignal} signal
   */
  async #follow(tell, signal) {
    const stream = sporf.subscribe(new URL('api/room/events', root), { signal });
    stream.onopen = ({ lost }) => {
      this.#showLive(true);
      // History is read once the stream is open, so that nothing falls between the two.
      if (lost || !stream.lastEventId) {
        this.load();
      }
      tell();
    };
    stream.onmessage = (event) => {
      this.add(JSON.parse(event.data), event.sporf);
      tell();
    };
    stream.onerror = () => this.#showLive(false);
    try {
      if (await stream.closed) {
        this.#showLive(false);
        throw new Error('The server has closed the room.');
      }
    } catch (error) {
      await api('status'); // If the session has ended, this asks the user to sign in again.
      throw error;
    }
  }

  /** @param {boolean} isLive */
  #showLive(isLive) {
    this.status.classList.toggle('online', isLive);
    this.status.textContent = isLive ? 'Live' : 'Connecting…';
  }
}
