/** What the user has written in one conversation and the server has not yet confirmed. It is saved until then. */
import { api, deliveryOf, explain } from './common/api.js';
import { button, element } from './common/dom.js';
import { dismiss, notify } from './common/notices.js';
import { saved } from './common/saved.js';
import { isInView } from './thread.js';

/** @typedef {import('./common/api.js').Proof} Proof */
/** @typedef {ReturnType<typeof deliveryOf>} Delivery */
/**
 * @typedef {object} Entry
 * @property {string} token the same for each try, so that the server stores the message once
 * @property {string} text
 * @property {Delivery} delivery the furthest that any try has got
 * @property {string} [why] the last try failed
 */

/** From the least far to the furthest. */
const OUTCOMES = { unsent: 'Not sent', unknown: 'May have been sent', delivered: 'Sent, but not confirmed' };
const MAX_HOLD_MILLIS = 15_000;

export class Outbox {
  node = element('ol', { 'aria-live': 'polite' });
  /** @type {Map<string, { entry: Entry, node: HTMLElement }>} by token */
  #rows = new Map();
  /** @type {Promise<string | undefined> | undefined} why the last message in line has failed, while there is a line */
  #last;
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
    this.#saved = saved(conversation.user, `outbox ${conversation.name}`, /** @type {Entry[]} */ ([]));
    for (const entry of this.#saved.read()) {
      const delivery = entry.why ? entry.delivery : furthest(entry.delivery, 'unknown');
      this.#showFailed({ why: 'The page was left before the server answered.', ...entry, delivery });
    }
  }

  /** @param {string} text */
  add(text) {
    this.#queue({ token: crypto.randomUUID(), text, delivery: 'unsent' });
  }

  /** @param {string} token of a message that the server has, or that the user no longer wants here */
  remove(token) {
    this.#rows.get(token)?.node.remove();
    if (this.#rows.delete(token)) {
      this.#save();
      this.withdrawNotice();
    }
  }

  /** Tells the user of a failure that they cannot see. */
  pointOutFailure() {
    const { name, title } = this.#conversation;
    const row = this.#failedOutOfView();
    if (row) {
      const run = () => (row.node.isConnected ? row.node.scrollIntoView() : location.assign(`#${name}`));
      notify(`outbox ${name}`, `${OUTCOMES[row.entry.delivery]}: your message to ${title}.`, { label: 'Show', run });
    }
  }

  /** Once there is nothing left to point out. */
  withdrawNotice() {
    if (!this.#failedOutOfView()) {
      dismiss(`outbox ${this.#conversation.name}`);
    }
  }

  #failedOutOfView() {
    const last = [...this.#rows.values()].findLast((row) => row.entry.why);
    return last && !isInView(last.node) ? last : undefined;
  }

  /**
   * Sends a message once all that it replies to is sealed. If one before it fails, it would overtake, and so stays.
   * @param {Entry} entry
   */
  async #queue(entry) {
    const after = this.#conversation.unsealed();
    const words = after.length > 0 ? 'Queued until what it replies to is sealed' : 'Sending…';
    this.#show({ ...entry, why: undefined }, 'queued', element('span', { class: 'icon-waiting' }, words));
    const turn = Promise.resolve(this.#last).then((why) =>
      why ? this.#fail(entry, 'unsent', why) : this.#send(entry, after),
    );
    this.#last = turn;
    await turn;
    if (this.#last === turn) {
      this.#last = undefined;
    }
  }

  /**
   * @param {Entry} entry
   * @param {Proof[]} after
   */
  async #send(entry, after) {
    const { path, address } = this.#conversation;
    const { token, text } = entry;
    const held = new AbortController();
    const timer = setTimeout(() => after.some((proof) => proof.state !== 'sealed') && held.abort(), MAX_HOLD_MILLIS);
    try {
      const options = after.length > 0 ? { after, signal: held.signal } : {};
      const { data, proof } = await api(path, { body: { ...address, token, text }, ...options });
      this.#conversation.add(data, proof);
      return undefined;
    } catch (error) {
      return held.signal.aborted
        ? this.#fail(entry, 'unsent', 'What it replies to has not been sealed yet.')
        : this.#fail(entry, deliveryOf(error), explain(error));
    } finally {
      clearTimeout(timer);
    }
  }

  /**
   * @param {Entry} entry
   * @param {Delivery} delivery of this try
   * @param {string} why
   */
  #fail(entry, delivery, why) {
    if (!this.#rows.has(entry.token)) {
      return undefined; // The poll or the stream has confirmed it meanwhile.
    }
    this.#showFailed({ ...entry, delivery: furthest(entry.delivery, delivery), why });
    this.pointOutFailure();
    return why;
  }

  /** @param {Entry} entry */
  #showFailed(entry) {
    const takeBack = () => {
      this.remove(entry.token);
      this.#edit(entry.text);
    };
    const discard = () => {
      const topic = `discarded ${entry.token}`;
      const run = () => {
        dismiss(topic);
        this.#showFailed(entry);
      };
      this.remove(entry.token);
      notify(topic, `Discarded: your message to ${this.#conversation.title}.`, { label: 'Undo', run });
    };
    this.#show(
      entry,
      'failed',
      element('span', { class: 'icon-alert' }, `${OUTCOMES[entry.delivery]}. ${entry.why}`),
      button('Discard', discard, 'quiet'),
      // What is edited gets a new token, and so could arrive beside this.
      entry.delivery === 'unsent' ? button('Edit', takeBack, 'quiet') : '',
      button('Send again', () => this.#queue(entry), 'quiet'),
    );
  }

  /**
   * @param {Entry} entry
   * @param {'queued' | 'failed'} state
   * @param {...(Node | string)} footer
   */
  #show(entry, state, ...footer) {
    const node = this.#rows.get(entry.token)?.node ?? this.node.appendChild(element('li'));
    node.className = `message own unsent ${state}`;
    node.replaceChildren(element('p', { class: 'text' }, entry.text), element('footer', {}, ...footer));
    this.#rows.set(entry.token, { entry, node });
    this.#save();
  }

  #save() {
    this.#saved.write([...this.#rows.values()].map((row) => row.entry));
  }
}

/**
 * @param {Delivery} one
 * @param {Delivery} other
 */
function furthest(one, other) {
  const order = Object.keys(OUTCOMES);
  return order.indexOf(one) > order.indexOf(other) ? one : other;
}
