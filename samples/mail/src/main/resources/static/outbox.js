/** Drafts, and messages on their way. A text is kept until the server's answer to it is sealed. */
import { ApiError, api, explain } from './common/api.js';
import { button, byId, element } from './common/dom.js';
import { dismiss, notify } from './common/notices.js';
import { saved } from './common/saved.js';
import { refreshSoon, subjectOf } from './mailbox.js';
import { here, linkTo } from './place.js';
import { SporfError } from './sporf/v1/sporf.js';

/**
 * @typedef {object} Draft
 * @property {string} id
 * @property {string} key the server delivers one key once, so sending the same text again is safe
 * @property {string} to
 * @property {string} subject
 * @property {string} body
 * @property {number} [replyTo]
 * @property {'draft' | 'waiting' | 'sending' | 'failed'} state
 * @property {string} [why] it failed
 * @property {string} [doubted] the key of an attempt that the server may have carried out
 */

const PROGRESS = {
  draft: 'Draft',
  waiting: 'Waiting: it will be sent once the message that it answers is sealed.',
  sending: 'Sending…',
};

export class Outbox {
  #store;

  /** @param {string} user */
  constructor(user) {
    this.#store = saved(user, 'outbox', /** @type {Draft[]} */ ([]));
    for (const draft of this.#store.read().filter(isOnItsWay)) {
      this.#fail(draft, 'The page was reloaded.', draft.state === 'sending');
    }
    this.#store.read().forEach((draft) => this.#draw(draft));
    // What is saved goes with the tab.
    addEventListener('beforeunload', (event) => {
      if (this.#store.read().length > 0) {
        event.preventDefault();
      }
    });
  }

  /**
   * The draft with this id, or a new one. What is on its way cannot be edited.
   * @param {string} id
   */
  open(id) {
    const draft = this.#store.read().find((each) => each.id === id) ?? newDraft({ id });
    return isOnItsWay(draft) ? newDraft({}) : draft;
  }

  /** @param {number} messageId */
  repliesTo(messageId) {
    return this.#store.read().filter((draft) => draft.replyTo === messageId && !isOnItsWay(draft));
  }

  /**
   * @param {Draft} draft
   * @param {import('./common/api.js').Proof} [after] must be sealed before it is sent
   */
  async send(draft, after) {
    const { key, to, subject, body, replyTo } = draft;
    const sending = () => this.save({ ...draft, state: 'sending' });
    let answered = false;
    dismiss(draft.id);
    if (after && after.state !== 'sealed') {
      this.save({ ...draft, state: 'waiting' });
      after.sealed.then(sending, () => {});
    } else {
      sending();
    }
    try {
      const { proof } = await api('messages', { body: { key, to, subject, body, replyTo }, after });
      answered = true;
      refreshSoon();
      await proof.sealed;
      this.discard(draft);
      byId('status', HTMLElement).textContent = `Sent to ${to}.`;
    } catch (error) {
      this.#fail(draft, explain(error), answered || mayHaveArrived(error));
      if (byId('mailbox', HTMLElement).hidden) {
        notify(draft.id, `Sending “${subjectOf(draft)}” ran into trouble. Its text is kept above your messages.`);
      }
    }
  }

  /** @param {Draft} draft */
  save(draft) {
    this.#store.write([...this.#others(draft), draft]);
    this.#draw(draft);
  }

  /** @param {Draft} draft */
  discard(draft) {
    this.#store.write(this.#others(draft));
    rowOf(draft)?.remove();
    dismiss(draft.id);
  }

  /**
   * @param {Draft} draft
   * @param {string} why
   * @param {boolean} inDoubt
   */
  #fail(draft, why, inDoubt) {
    this.save({ ...draft, state: 'failed', why, doubted: inDoubt ? draft.key : draft.doubted });
  }

  /** @param {Draft} draft */
  #others(draft) {
    return this.#store.read().filter(({ id }) => id !== draft.id);
  }

  /** @param {Draft} draft */
  #draw(draft) {
    const state =
      draft.state === 'failed'
        ? element('p', { class: 'state icon-alert' }, problemOf(draft))
        : element('p', { class: isOnItsWay(draft) ? 'state icon-waiting' : 'state' }, PROGRESS[draft.state]);
    const row = element(
      'li',
      { id: `draft-${draft.id}`, class: draft.state },
      state,
      element('p', { class: 'subject' }, `To ${draft.to || 'nobody yet'}: ${subjectOf(draft)}`),
      element('p', { class: 'text' }, draft.body),
    );
    if (!isOnItsWay(draft)) {
      const discard = () => {
        this.discard(draft);
        byId('heading', HTMLElement).focus();
      };
      const actions = [button('Edit', () => edit(draft)), button('Discard', discard, 'quiet')];
      row.append(element('div', { class: 'row' }, ...actions));
    }
    const old = rowOf(draft);
    if (old) {
      old.replaceWith(row);
    } else {
      byId('outbox', HTMLElement).append(row);
    }
  }
}

/**
 * @param {Partial<Draft>} fields
 * @returns {Draft}
 */
export function newDraft(fields) {
  const empty = { to: '', subject: '', body: '' };
  return { id: crypto.randomUUID(), key: crypto.randomUUID(), ...empty, state: 'draft', ...fields };
}

/** @param {Draft} draft */
export function problemOf({ state, why, key, doubted }) {
  if (state !== 'failed') {
    return '';
  }
  if (!doubted) {
    return `Not sent. ${why}`;
  }
  if (doubted !== key) {
    return `Not sent, but an earlier version may have been. ${why}`;
  }
  return `May have been sent. ${why} If you send it again unchanged, it arrives only once.`;
}

/**
 * A reply opens under its message, which is fetched and verified anew.
 * @param {Draft} draft
 */
function edit({ id, replyTo }) {
  location.hash = linkTo({ label: here().label, message: replyTo?.toString(), draft: id });
}

/** @param {unknown} error */
function mayHaveArrived(error) {
  if (error instanceof SporfError) {
    return error.sent;
  }
  return !(error instanceof ApiError && error.status < 500);
}

/** @param {Draft} draft */
function isOnItsWay({ state }) {
  return state === 'waiting' || state === 'sending';
}

/** @param {Draft} draft */
function rowOf({ id }) {
  return document.getElementById(`draft-${id}`);
}
