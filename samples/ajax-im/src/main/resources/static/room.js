/** The room: a conversation whose messages come as the signed events of a topic. */
import { api, root, sporf } from './common/api.js';
import { element } from './common/dom.js';
import { persist } from './common/shell.js';
import { Conversation } from './conversation.js';

/** Its place in the address. No user can have this name. */
export const ROOM = '/room';

export class Room extends Conversation {
  status = element('span', { id: 'room-status', class: 'presence', role: 'status' });
  /** @type {AbortController | undefined} */
  #listening;
  /** @type {import('./sporf/v1/sporf.js').SporfEventSource | undefined} */
  #stream;

  /**
   * @param {string} user
   * @param {(text: string) => void} edit
   */
  constructor(user, edit) {
    super(user, ROOM, edit);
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
   * History is read once the stream is open, so that nothing falls between the two.
   * @override
   */
  async loadOnce() {}

  /**
   * Over HTTP/1.1 all of a browser's tabs share six connections, so the stream is open only while it is looked at.
   * @param {boolean} isWanted
   */
  listen(isWanted) {
    if (!isWanted) {
      this.#listening?.abort();
      this.#listening = undefined;
    } else if (!this.#listening) {
      const { signal } = (this.#listening = new AbortController());
      this.#showLive(false);
      persist(() => this.#follow(signal));
    }
  }

  /**
   * sporf.js reconnects after a cut. After a rejection that is left to the page, which tells its user first.
   * @param {AbortSignal} signal
   */
  async #follow(signal) {
    if (signal.aborted) {
      return;
    }
    const lastEventId = this.#stream?.lastEventId;
    const stream = sporf.subscribe(new URL('api/room/events', root), { lastEventId, signal });
    this.#stream = stream;
    stream.onopen = ({ lost }) => {
      this.#showLive(true);
      if (lost || !stream.lastEventId) {
        this.loadAnew();
      }
    };
    stream.onmessage = (event) => this.add(JSON.parse(event.data), event.sporf);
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
