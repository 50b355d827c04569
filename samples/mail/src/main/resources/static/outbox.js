/** Drafts, and messages on their way. A text is kept until the server's answer to it is sealed. */
import { api, deliveryOf, events, explain, server } from './common/api.js';
import { button, byId, element } from './common/dom.js';
import { dismiss, notify } from './common/notices.js';
import { saved } from './common/saved.js';
import { isOnItsWay, keyFor, newDraft, noting, problemOf, textOf } from './draft.js';
import { refreshSoon } from './mailbox.js';
import { here, leave, linkTo, say } from './place.js';
import { subjectOf } from './text.js';

/** @typedef {import('./draft.js').Draft} Draft */

const SEAL_MILLIS = 10_000;
const PROGRESS = {
  draft: 'Draft',
  waiting: 'Waiting: it will be sent once the message that it answers is sealed.',
  sending: 'Sending…',
};

const undo = byId('undo', HTMLElement);

export class Outbox {
  #store;
  /** @type {Draft[]} */
  #discarded = [];
  /** @type {Map<string, AbortController>} by the id of a draft on its way */
  #cancels = new Map();

  /** @param {string} user */
  constructor(user) {
    this.#store = saved(user, 'outbox', /** @type {Draft[]} */ ([]));
    for (const draft of this.#store.read().filter(isOnItsWay)) {
      const held = draft.state === 'waiting';
      this.save({ ...noting(draft, held ? 'unsent' : 'unknown'), state: 'failed', why: 'The page was reloaded.', held });
    }
    this.#store.read().forEach((draft) => this.#draw(draft));
    undo.addEventListener('click', () => this.#undo());
    this.#recover();
    events.addEventListener('recovered', () => this.#recover());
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
    const draft = this.#find(id) ?? newDraft({ id });
    return isOnItsWay(draft) ? newDraft({}) : draft;
  }

  /** @param {number} messageId */
  repliesTo(messageId) {
    return this.#store.read().filter((draft) => draft.replyTo === messageId && !isOnItsWay(draft));
  }

  /**
   * @param {Draft} written
   * @param {import('./common/api.js').Proof} [after] must be sealed before it is sent
   */
  async send(written, after) {
    /** @type {Draft} */
    let draft = { ...written, state: 'sending', key: keyFor(written), why: undefined, outage: undefined };
    const body = { key: draft.key, replyTo: draft.replyTo, ...textOf(draft) };
    const isHeld = () => !!after && after.state !== 'sealed';
    const cancel = new AbortController();
    this.#cancels.set(draft.id, cancel);
    dismiss(draft.id);
    this.save(isHeld() ? { ...draft, state: 'waiting' } : draft);
    after?.sealed.then(
      () => this.#cancels.get(draft.id) === cancel && this.save(draft),
      () => {},
    );
    try {
      const { proof } = await api('messages', { body, after, signal: cancel.signal });
      this.save((draft = noting(draft, 'delivered')));
      refreshSoon();
      await Promise.race([proof.sealed, failAfter(SEAL_MILLIS, 'The seal did not come in time.')]);
      this.#remove(draft);
      say(`Sent to ${body.to}.`);
    } catch (error) {
      if (cancel.signal.aborted) {
        this.save({ ...draft, state: 'draft' });
      } else {
        const why = explain(error);
        const outage = server.state !== 'ok' && why === explain(server.error) ? server.state : undefined;
        this.#fail({ ...noting(draft, deliveryOf(error)), why, outage, held: isHeld() });
      }
    } finally {
      this.#cancels.delete(draft.id);
    }
  }

  /** @param {Draft} draft */
  save(draft) {
    this.#store.write([...this.#others(draft), draft]);
    this.#draw(draft);
  }

  /** @param {Draft} draft */
  discard(draft) {
    if (this.#find(draft.id)) {
      this.#remove(draft);
      this.#discarded.push(draft);
      say('Discarded.');
      undo.hidden = false;
      undo.focus();
    }
  }

  /** The server is back, so its trouble is put in the past. Only the user sends again. */
  #recover() {
    for (const { outage, ...draft } of this.#store.read()) {
      if (outage) {
        this.save({ ...draft, why: `The server was ${outage} at the time.` });
      }
    }
  }

  #undo() {
    // Its old id may be in use again, through the browser's history.
    const draft = newDraft({ ...this.#discarded.pop(), id: crypto.randomUUID() });
    undo.hidden = this.#discarded.length === 0;
    this.save(draft);
    reveal(draft);
  }

  /** @param {Draft} draft */
  #fail(draft) {
    this.save({ ...draft, state: 'failed' });
    if (!isInView(draft)) {
      const show = { label: 'Show', run: () => reveal(draft) };
      notify(draft.id, `Sending “${subjectOf(draft)}” ran into trouble. Its text is kept above your messages.`, show);
    }
  }

  /** @param {Draft} draft */
  #remove(draft) {
    this.#store.write(this.#others(draft));
    rowOf(draft)?.remove();
    dismiss(draft.id);
  }

  /** @param {string} id */
  #find(id) {
    return this.#store.read().find((draft) => draft.id === id);
  }

  /** @param {Draft} draft */
  #others(draft) {
    return this.#store.read().filter(({ id }) => id !== draft.id);
  }

  /** @param {Draft} draft */
  #draw(draft) {
    const state =
      draft.state === 'failed' || (draft.state === 'draft' && draft.left)
        ? element('p', { class: 'state icon-alert' }, problemOf(draft))
        : element('p', { class: isOnItsWay(draft) ? 'state icon-waiting' : 'state' }, PROGRESS[draft.state]);
    const content = [
      state,
      element('p', { class: 'subject' }, `To ${draft.to || 'nobody yet'}: ${subjectOf(draft)}`),
      element('p', { class: 'text' }, draft.body),
      element('div', { class: 'row' }, ...this.#actions(draft)),
    ];
    const row = rowOf(draft) ?? element('li', { id: `draft-${draft.id}`, tabindex: '-1' });
    if (row.contains(document.activeElement)) {
      row.focus({ preventScroll: true }); // Its buttons are about to go.
    }
    row.className = draft.state;
    row.replaceChildren(...content);
    if (!row.isConnected) {
      byId('outbox', HTMLElement).append(row);
    }
  }

  /** @param {Draft} draft */
  #actions(draft) {
    if (isOnItsWay(draft)) {
      return draft.state === 'waiting' ? [button('Cancel', () => this.#cancels.get(draft.id)?.abort())] : [];
    }
    const edit = () => (location.hash = linkTo({ label: here().label, draft: draft.id }));
    const actions = [button('Edit', edit), button('Discard', () => this.discard(draft), 'quiet')];
    // A reply to a message that never sealed goes by way of Edit, which shows that message, verified anew.
    const again = draft.state === 'failed' && !draft.held;
    return again ? [button('Send again', () => this.send(draft), 'primary'), ...actions] : actions;
  }
}

/**
 * @param {number} millis
 * @param {string} why
 */
function failAfter(millis, why) {
  return new Promise((_, reject) => setTimeout(reject, millis, new Error(why)));
}

/** @param {Draft} draft */
function reveal(draft) {
  dismiss(draft.id);
  leave();
  rowOf(draft)?.focus();
}

/** @param {Draft} draft */
function isInView(draft) {
  const list = byId('mailbox', HTMLElement).getBoundingClientRect();
  const state = rowOf(draft)?.firstElementChild?.getBoundingClientRect();
  return byId('page', HTMLElement).hidden && !!state && state.top >= list.top && state.bottom <= list.bottom;
}

/** @param {Draft} draft */
function rowOf({ id }) {
  return document.getElementById(`draft-${id}`);
}
