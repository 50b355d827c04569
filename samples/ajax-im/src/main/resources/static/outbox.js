/** What the user has written in one conversation and the server has not yet confirmed. It is saved until then. */
import { SporfError } from './sporf/v1/sporf.js';
import { api, ApiError, explain } from './common/api.js';
import { button, element } from './common/dom.js';
import { dismiss, notify } from './common/notices.js';
import { saved } from './common/saved.js';

/** @typedef {{ token: string, text: string, failure?: string }} Unsent */

export class Outbox {
  node = element('ol', { 'aria-live': 'polite' });
  /** @type {Map<string, { unsent: Unsent, node: HTMLElement }>} by token */
  #entries = new Map();
  #last = Promise.resolve();
  #conversation;
  #edit;
  #saved;

  /**
   * @param {import('./conversation.js').Conversation} conversation
   * @param {(text: string) => void} edit
   */
  constructor(conversation, edit) {
    this.#conversation = conversation;
    this.#edit = edit;
    this.#saved = saved(conversation.user, `outbox ${conversation.name}`, /** @type {Unsent[]} */ ([]));
    for (const unsent of this.#saved.read()) {
      this.#showFailed({ failure: 'Not confirmed before the page was left.', ...unsent });
    }
  }

  /**
   * Sends a message once all that it replies to is sealed.
   * @param {string} text
   * @param {string} [token] the same for each try, so that the server stores the message once
   */
  add(text, token = crypto.randomUUID()) {
    const after = this.#conversation.unsealed();
    const words = after.length > 0 ? 'Queued until what it replies to is sealed' : 'Sending…';
    this.#show({ token, text }, 'queued', element('span', { class: 'icon-waiting' }, words));
    this.#last = this.#last.then(() => this.#send({ token, text }, after));
  }

  /** @param {string} token of a message that the server has */
  arrived(token) {
    this.#entries.get(token)?.node.remove();
    if (this.#entries.delete(token)) {
      this.#save();
    }
    if (this.#entries.size === 0) {
      dismiss(this.#topic());
    }
  }

  /**
   * @param {Unsent} unsent
   * @param {import('./common/api.js').Proof[]} after
   */
  async #send(unsent, after) {
    const { name, title, path, address } = this.#conversation;
    try {
      const { data, proof } = await api(path, { body: { ...address, ...unsent }, after });
      this.#conversation.add(data, proof);
    } catch (error) {
      if (!this.#entries.has(unsent.token)) {
        return;
      } // The poll or the stream has confirmed it meanwhile.
      const outcome = mayHaveArrived(error) ? 'Not confirmed' : 'Not sent';
      this.#showFailed({ ...unsent, failure: `${outcome}. ${explain(error)}` });
      if (location.hash !== `#${name}`) {
        notify(this.#topic(), `${outcome}: your message to ${title}.`, {
          label: 'Show',
          run: () => location.assign(`#${name}`),
        });
      }
    }
  }

  /** @param {Unsent} unsent */
  #showFailed(unsent) {
    const takeBack = () => {
      this.#edit(unsent.text);
      this.arrived(unsent.token);
    };
    this.#show(
      unsent,
      'failed',
      element('span', { class: 'icon-alert' }, unsent.failure ?? ''),
      button('Edit', takeBack, 'quiet'),
      button('Send again', () => this.add(unsent.text, unsent.token), 'quiet'),
    );
  }

  /**
   * @param {Unsent} unsent
   * @param {'queued' | 'failed'} state
   * @param {...Node} footer
   */
  #show(unsent, state, ...footer) {
    const node = this.#entries.get(unsent.token)?.node ?? this.node.appendChild(element('li'));
    node.className = `message own unsent ${state}`;
    node.replaceChildren(element('p', { class: 'text' }, unsent.text), element('footer', {}, ...footer));
    this.#entries.set(unsent.token, { unsent, node });
    this.#save();
  }

  #save() {
    this.#saved.write([...this.#entries.values()].map((entry) => entry.unsent));
  }

  #topic() {
    return `outbox ${this.#conversation.name}`;
  }
}

/** @param {unknown} error */
function mayHaveArrived(error) {
  if (error instanceof SporfError) {
    return error.sent;
  }
  return !(error instanceof ApiError && error.status < 500);
}
