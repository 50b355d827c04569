/** The messages with one buddy. Each is shown at once, and carries the proof of the response that brought it. */
import { api, explain, sporf } from './common/api.js';
import { badge } from './common/badge.js';
import { button, element, time } from './common/dom.js';
import { notify } from './common/notices.js';
import { persist } from './common/shell.js';
import { Outbox } from './outbox.js';

/** @typedef {import('./common/api.js').Proof} Proof */
/** @typedef {{ id: number, sender: string, recipient: string, token: string, text: string, sentAt: string }} Message */

export class Conversation {
  /** @type {{ message: Message, proof: Proof, node: HTMLElement }[]} in order of id */
  #shown = [];
  #list = element('ol');
  #older = button('Show earlier messages', () => this.#loadPage(), 'quiet');
  #empty = element('p', { class: 'empty', hidden: true }, 'No messages yet.');
  #distrust = element(
    'div',
    { class: 'notice', hidden: true },
    element('p', { class: 'icon-alert' }, 'Some of this could not be sealed, so no reply to it is sent.'),
    button('Check again', checkAgain),
  );
  /** @type {Promise<void> | undefined} */
  #loading;
  #pageQuery = '';
  #readUpTo = 0;

  /**
   * @param {string} user
   * @param {string} buddy
   * @param {(text: string) => void} edit takes back the text of a message that was not sent
   */
  constructor(user, buddy, edit) {
    this.user = user;
    this.buddy = buddy;
    this.outbox = new Outbox(this, edit);
    this.#older.hidden = true;
    const log = element('div', { role: 'log', 'aria-relevant': 'additions' }, this.#list);
    this.node = element('div', {}, this.#older, this.#empty, log, this.outbox.node, this.#distrust);
  }

  loadOnce() {
    this.#loading ??= this.#loadPage();
    return this.#loading;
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
      this.#distrust.hidden = false;
    });
  }

  /** The proofs that a reply depends on: those of whatever the buddy has said here that is not sealed. */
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
    api(`buddies/${this.buddy}/read?upTo=${newest.message.id}`, { method: 'POST', after: newest.proof }).catch(() => {
      this.#readUpTo = 0; // It stays unread, and the next poll tries again.
    });
  }

  #incoming() {
    return this.#shown.filter((each) => each.message.sender === this.buddy);
  }

  async #loadPage() {
    const { data, proof } = await persist(() => api(`messages?with=${this.buddy}${this.#pageQuery}`));
    for (const message of data.messages) {
      this.add(message, proof);
    }
    if (data.more) {
      this.#pageQuery = `&before=${data.messages.at(-1).id}`;
    }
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
      element('span', { class: 'unseen' }, `${message.sender}:`),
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
