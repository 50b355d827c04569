/** The messages with one buddy. Each is shown at once, and carries the proof of whatever brought it. */
import { api, explain, sporf } from './common/api.js';
import { badge } from './common/badge.js';
import { button, element, time } from './common/dom.js';
import { notify } from './common/notices.js';
import { persist } from './common/shell.js';
import { Outbox } from './outbox.js';

/** @typedef {import('./common/api.js').Proof} Proof */
/** @typedef {{ id: number, sender: string, token: string, text: string, sentAt: string }} Message */

export class Conversation {
  /** @type {{ message: Message, proof: Proof, node: HTMLElement }[]} in order of id */
  #shown = [];
  #list = element('ol');
  #older = button('Show earlier messages', () => this.#loadPage(this.#pagedTo), 'quiet');
  #empty = element('p', { class: 'empty', hidden: true }, 'No messages yet.');
  #distrust = element(
    'div',
    { class: 'notice', hidden: true },
    element('p', { class: 'icon-alert' }, 'Some of this could not be sealed, so no reply to it is sent.'),
    button('Check again', checkAgain),
  );
  /** @type {Promise<void> | undefined} */
  #loading;
  /** @type {number | undefined} the oldest id that history has brought */
  #pagedTo;
  #readUpTo = 0;

  /**
   * @param {string} user
   * @param {string} name the buddy's
   * @param {(text: string) => void} edit takes back the text of a message that was not sent
   */
  constructor(user, name, edit) {
    this.user = user;
    this.name = name;
    this.outbox = new Outbox(this, edit);
    this.#older.hidden = true;
    const log = element('div', { role: 'log', 'aria-relevant': 'additions' }, this.#list);
    this.node = element('div', {}, this.#older, this.#empty, log, this.outbox.node, this.#distrust);
  }

  get title() {
    return this.name;
  }

  /** Where messages are sent, and history is read. */
  get path() {
    return 'messages';
  }

  /** @returns {{ to?: string }} what a new message says of its recipient */
  get address() {
    return { to: this.name };
  }

  loadOnce() {
    this.#loading ??= this.#loadPage();
    return this.#loading;
  }

  /** Starts again from the newest messages, since some may be missing among those that are shown. */
  loadAnew() {
    this.#shown = [];
    this.#list.replaceChildren();
    this.#older.hidden = this.#distrust.hidden = true;
    return this.#loadPage();
  }

  /**
   * @param {Message} message
   * @param {Proof} proof
   */
  add(message, proof) {
    if (message.sender === this.user) {
      this.outbox.arrived(message.token);
    }
    if (this.#shown.some((each) => each.message.id === message.id)) {
      return;
    }

    const node = this.#draw(message, proof);
    const next = this.#shown.find((each) => each.message.id > message.id);
    this.#list.insertBefore(node, next?.node ?? null);
    this.#shown.splice(next ? this.#shown.indexOf(next) : this.#shown.length, 0, { message, proof, node });
    this.#empty.hidden = true;
    proof.sealed.catch(() => {
      if (this.#list.contains(node)) {
        this.#distrust.hidden = false;
      }
    });
  }

  /** The proofs that a reply depends on: those of whatever others have said here that is not sealed. */
  unsealed() {
    return [...new Set(this.#incoming().map((each) => each.proof))].filter((proof) => proof.state !== 'sealed');
  }

  /** This too is a request that results from the content, so it waits for the seal. */
  markRead() {
    const newest = this.#incoming().at(-1);
    if (!newest || newest.message.id <= this.#readUpTo) {
      return;
    }
    this.#readUpTo = newest.message.id;
    api(`buddies/${this.name}/read?upTo=${newest.message.id}`, { method: 'POST', after: newest.proof }).catch(() => {
      this.#readUpTo = 0; // It stays unread, and the next poll tries again.
    });
  }

  #incoming() {
    return this.#shown.filter((each) => each.message.sender !== this.user);
  }

  /** @param {number} [before] an id; without one, the newest page */
  async #loadPage(before) {
    const { to } = this.address;
    const query = new URLSearchParams({ ...(to && { with: to }), ...(before && { before: String(before) }) });
    const shown = this.#shown;
    const { data, proof } = await persist(() => api(`${this.path}?${query}`));
    if (shown !== this.#shown) {
      return; // It has been started anew meanwhile.
    }
    for (const message of data.messages) {
      this.add(message, proof);
    }
    this.#pagedTo = data.messages.at(-1)?.id;
    this.#older.hidden = !data.more;
    this.#empty.hidden = this.#shown.length > 0;
  }

  /**
   * @param {Message} message
   * @param {Proof} proof
   */
  #draw(message, proof) {
    const node = element(
      'li',
      { class: message.sender === this.user ? 'message own' : 'message' },
      this.address.to || message.sender === this.user
        ? element('span', { class: 'unseen' }, `${message.sender}:`)
        : element('b', { class: 'sender' }, message.sender),
      element('p', { class: 'text' }, message.text),
      element('footer', {}, time(message.sentAt), badge(proof)),
    );
    sporf.mark(node, proof);
    return node;
  }
}

/** A rejected response may also have left something out, so all is read anew, once the server seals again. */
async function checkAgain() {
  try {
    const { proof } = await api('status');
    await proof.sealed;
    location.reload();
  } catch (error) {
    notify('rejection', `The server still cannot be verified. ${explain(error)}`);
  }
}
