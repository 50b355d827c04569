/** The messages with one buddy. Each is shown at once, and carries the proof of whatever brought it. */
import { api, sporf } from './common/api.js';
import { badge } from './common/badge.js';
import { button, element, time } from './common/dom.js';
import { persist } from './common/shell.js';
import { Outbox } from './outbox.js';
import { isInView, scrollToEnd } from './thread.js';

/** @typedef {import('./common/api.js').Proof} Proof */
/** @typedef {{ id: number, sender: string, recipient?: string, token: string, text: string, sentAt: string }} Message */
/** @typedef {{ message: Message, proof: Proof, node: HTMLElement, isSeen?: boolean }} Row */
/**
 * @typedef {object} Page what a conversation asks of the page around it
 * @property {(text: string) => void} edit takes back the text of a message that was not sent
 * @property {() => unknown} fetchAgain
 */

export class Conversation {
  /** The id of the first message that the server counts as unread, or 0. */
  firstUnread = 0;
  /** @type {Row[]} in order of id */
  #shown = [];
  #list = element('ol');
  #older = button('Show earlier messages', () => this.#loadEarlier(), 'quiet');
  #empty = element('p', { class: 'empty', hidden: true }, 'No messages yet.');
  #toUnread = button('Show unread messages', () => this.scrollToUnread(), 'primary to-unread');
  #distrust = element(
    'div',
    { class: 'notice', hidden: true },
    element('p', { class: 'icon-alert' }, 'Some of this could not be sealed, so no new reply to it is sent.'),
  );
  /** @type {{ from: number, to: number } | undefined} the ids between which history has left nothing out */
  #loaded;
  #readUpTo = 0;

  /**
   * @param {string} user
   * @param {string} name the buddy's
   * @param {Page} page
   */
  constructor(user, name, { edit, fetchAgain }) {
    this.user = user;
    this.name = name;
    this.outbox = new Outbox(this, edit);
    this.#older.hidden = this.#toUnread.hidden = true;
    this.#distrust.append(button('Check again', fetchAgain));
    const log = element('div', { role: 'log', 'aria-relevant': 'additions' }, this.#list);
    this.node = element('div', {}, this.#older, this.#empty, log, this.outbox.node, this.#distrust, this.#toUnread);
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

  /** Reads the newest page of history in place of whatever could not be sealed, and goes back to what is unread. */
  async load() {
    const { data, proof } = await this.#fetchPage();
    const ids = data.messages.map((/** @type {Message} */ message) => message.id);
    const from = data.more ? ids.at(-1) : 0;
    // Otherwise something may be missing between what is shown and this page.
    const joined = this.#loaded && this.#loaded.to >= from && !this.#shown.some(isInDoubt) ? this.#loaded : undefined;
    this.#loaded = { from: Math.min(from, joined?.from ?? from), to: ids[0] ?? 0 };
    this.#drop((row) => isInDoubt(row) || (!joined && row.message.id < from));
    this.#addPage(data.messages, proof);
    while (this.firstUnread > 0 && this.firstUnread < this.#loaded.from) {
      await this.#loadEarlier();
    }
  }

  /**
   * @param {Message} message
   * @param {Proof} proof
   */
  add(message, proof) {
    if (message.sender === this.user) {
      this.outbox.remove(message.token);
    }
    this.#drop((row) => row.message.id === message.id && isInDoubt(row));
    const index = this.#shown.findLastIndex((row) => row.message.id <= message.id);
    if (this.#shown[index]?.message.id === message.id) {
      return;
    }

    const node = this.#draw(message, proof);
    this.#list.insertBefore(node, this.#shown[index + 1]?.node ?? null);
    this.#shown.splice(index + 1, 0, { message, proof, node });
    this.#empty.hidden = true;
    proof.sealed.catch(() => this.#showDistrust());
  }

  /** The proofs that a reply depends on: those of whatever others have said here that is not sealed. */
  unsealed() {
    return [...new Set(this.#incoming().map((each) => each.proof))].filter((proof) => proof.state !== 'sealed');
  }

  /** Shows the first message that the user has not seen, or else the end. */
  scrollToUnread() {
    scrollToEnd();
    this.#unread()
      .find((row) => !row.isSeen)
      ?.node.scrollIntoView();
  }

  /** Marks as read what the user has had in view, up to the first message that they have not. */
  noteWhatIsSeen() {
    const unread = this.#unread();
    for (const row of unread) {
      row.isSeen ||= isInView(row.node);
    }
    const unseen = unread.findIndex((row) => !row.isSeen);
    this.#toUnread.hidden = unseen < 0;
    const isWhole = this.#loaded && this.#loaded.from <= this.firstUnread;
    const last = unread[(unseen < 0 ? unread.length : unseen) - 1];
    if (isWhole && last && last.message.id > this.#readUpTo) {
      this.#markRead(last);
    }
  }

  /**
   * This too is a request that results from the content, so it waits for the seal.
   * @param {Row} row
   */
  async #markRead({ message, proof }) {
    this.#readUpTo = message.id;
    try {
      await proof.sealed;
      await api(`buddies/${this.name}/read?upTo=${message.id}`, { method: 'POST' });
    } catch {
      this.#readUpTo = 0; // It stays unread, and the next poll tries again.
    }
  }

  #incoming() {
    return this.#shown.filter((row) => row.message.sender !== this.user);
  }

  #unread() {
    return this.firstUnread > 0 ? this.#incoming().filter((row) => row.message.id >= this.firstUnread) : [];
  }

  async #loadEarlier() {
    const loaded = this.#loaded;
    const { data, proof } = await this.#fetchPage(loaded?.from);
    if (loaded && loaded.from === this.#loaded?.from) {
      this.#loaded = { ...this.#loaded, from: data.more ? data.messages.at(-1).id : 0 };
      this.#addPage(data.messages, proof);
    }
  }

  /** @param {number} [before] an id; without one, the newest page */
  #fetchPage(before) {
    const { to } = this.address;
    const query = new URLSearchParams({ ...(to && { with: to }), ...(before && { before: String(before) }) });
    return persist(() => api(`${this.path}?${query}`));
  }

  /**
   * @param {Message[]} messages
   * @param {Proof} proof
   */
  #addPage(messages, proof) {
    messages.forEach((message) => this.add(message, proof));
    this.#older.hidden = !this.#loaded?.from;
    this.#empty.hidden = this.#shown.length > 0;
  }

  /** @param {(row: Row) => boolean} isUnwanted */
  #drop(isUnwanted) {
    const unwanted = this.#shown.filter(isUnwanted);
    if (unwanted.length > 0) {
      unwanted.forEach((row) => row.node.remove());
      this.#shown = this.#shown.filter((row) => !isUnwanted(row));
      this.#showDistrust();
    }
  }

  #showDistrust() {
    this.#distrust.hidden = !this.#incoming().some((row) => row.proof.error);
  }

  /**
   * @param {Message} message
   * @param {Proof} proof
   */
  #draw(message, proof) {
    const isOwn = message.sender === this.user;
    const footer = element('footer', {}, time(message.sentAt), badge(proof));
    const node = element(
      'li',
      { class: isOwn ? 'message own' : 'message' },
      this.address.to || isOwn
        ? element('span', { class: 'unseen' }, `${message.sender}:`)
        : element('b', { class: 'sender' }, message.sender),
      element('p', { class: 'text' }, message.text),
      footer,
    );
    if (isOwn) {
      proof.sealed.catch(() => footer.prepend(element('p', {}, 'Sent, but the server’s answer could not be sealed.')));
    }
    sporf.mark(node, proof);
    return node;
  }
}

/** @param {Row} row */
function isInDoubt({ proof }) {
  return proof.state === 'rejected' || proof.state === 'unavailable';
}
