/** One message, with its labels and the reply to it. Whatever the user does to it waits for its seal. */
import { ApiError, api, events, explain, sporf } from './common/api.js';
import { badge } from './common/badge.js';
import { button, element, time } from './common/dom.js';
import { composer } from './composer.js';
import { newDraft } from './draft.js';
import { labelEditor } from './label-editor.js';
import { refreshSoon } from './mailbox.js';
import { leave, say } from './place.js';
import { cut, subjectOf } from './text.js';

/**
 * @typedef {import('./common/api.js').Proof} Proof
 * @typedef {import('./mailbox.js').Message} Message
 * @typedef {import('./outbox.js').Outbox} Outbox
 */

const MAX_SUBJECT = 200;

/** @type {(() => unknown) | undefined} fetches the open message again, if it could not be verified */
let recover;
events.addEventListener('recovered', () => recover?.());

/**
 * @param {string} id
 * @param {string | undefined} draftId the reply to go on with
 * @param {Outbox} outbox
 */
export function reader(id, draftId, outbox) {
  const shown = element('div', { class: 'reader' }, element('p', { class: 'empty' }, 'Loading…'));
  const view = element('div', { class: 'reader' }, shown);
  /** @type {Proof | undefined} */
  let latest;
  let failed = false;

  async function load() {
    failed = false;
    try {
      const { data, proof } = await api(`messages/${id}`);
      shown.replaceChildren(article(data, proof), labelEditor(data, proof));
      if (!latest) {
        // Made once, so that fetching the message again does not interrupt the writer.
        view.append(composer(replyTo(data, draftId, outbox), outbox, () => latest));
        if (draftId) {
          view.querySelector('textarea')?.focus();
        }
      }
      latest = proof;
      // If this fails, the message stays unread, which the list shows.
      if (data.unread && view.isConnected) {
        api(`messages/${id}/read`, { method: 'POST', after: proof }).then(refreshSoon, () => {});
      }
    } catch (error) {
      if (error instanceof ApiError && error.status === 404 && view.isConnected) {
        leave();
        return say(explain(error));
      }
      failed = true;
      const words = `This message cannot be shown. ${explain(error)}`;
      const problem = element('p', { class: 'problem', role: 'alert' }, words);
      shown.replaceChildren(element('div', { class: 'row' }, problem, button('Try again', load)));
    }
  }

  recover = () => view.isConnected && (failed || latest?.state === 'rejected' || latest?.expired) && load();
  void load();
  return view;
}

/**
 * @param {Message} message
 * @param {Proof} proof
 */
function article(message, proof) {
  const recipients = element('span', { class: 'fine' }, `to ${message.to.join(', ')}`);
  const node = element(
    'article',
    {},
    element('h3', {}, subjectOf(message)),
    element(
      'header',
      {},
      element('span', { class: 'avatar', 'aria-hidden': 'true' }, message.from.charAt(0)),
      element('p', {}, element('b', {}, message.from), recipients),
      element('div', { class: 'side' }, time(message.sentAt), badge(proof)),
    ),
    element('p', { class: 'text' }, message.body),
  );
  sporf.mark(node, proof);
  return node;
}

/**
 * @param {Message} message
 * @param {string | undefined} draftId
 * @param {Outbox} outbox
 */
function replyTo(message, draftId, outbox) {
  const replies = outbox.repliesTo(message.id);
  const begun = replies.find((draft) => draft.id === draftId) ?? replies[0];
  const to = message.labels.includes('Inbox') ? message.from : message.to.join(', ');
  const subject = cut(`Re: ${message.subject.replace(/^re: */i, '')}`, MAX_SUBJECT);
  return begun ?? newDraft({ to, subject, replyTo: message.id });
}
