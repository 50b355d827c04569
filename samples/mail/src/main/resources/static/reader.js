/** One message, with its labels and the reply to it. Whatever the user does to it waits for its seal. */
import { api, explain, sporf } from './common/api.js';
import { badge } from './common/badge.js';
import { button, element, time } from './common/dom.js';
import { composer } from './composer.js';
import { labelEditor } from './label-editor.js';
import { refreshSoon, subjectOf } from './mailbox.js';
import { newDraft } from './outbox.js';

/**
 * @typedef {import('./common/api.js').Proof} Proof
 * @typedef {import('./mailbox.js').Message} Message
 * @typedef {import('./outbox.js').Outbox} Outbox
 */

const MAX_SUBJECT = 200;

/**
 * @param {string} id
 * @param {string | undefined} draftId the reply to go on with
 * @param {Outbox} outbox
 */
export function reader(id, draftId, outbox) {
  const view = element('div', { class: 'reader' }, element('p', { class: 'empty' }, 'Loading…'));

  async function load() {
    try {
      const { data, proof } = await api(`messages/${id}`);
      view.replaceChildren(article(data, proof), labelEditor(data, proof), reply(data, proof, draftId, outbox));
      if (draftId) {
        view.querySelector('textarea')?.focus();
      }
      // If this fails, the message stays unread, which the list shows.
      if (data.unread) {
        api(`messages/${id}/read`, { method: 'POST', after: proof }).then(refreshSoon, () => {});
      }
    } catch (error) {
      const words = `This message cannot be shown. ${explain(error)}`;
      const problem = element('p', { class: 'problem', role: 'alert' }, words);
      view.replaceChildren(element('div', { class: 'row' }, problem, button('Try again', load)));
    }
  }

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
 * @param {Proof} proof
 * @param {string | undefined} draftId
 * @param {Outbox} outbox
 */
function reply(message, proof, draftId, outbox) {
  const replies = outbox.repliesTo(message.id);
  const begun = replies.find((draft) => draft.id === draftId) ?? replies[0];
  const to = message.labels.includes('Inbox') ? message.from : message.to.join(', ');
  const subject = `Re: ${message.subject.replace(/^re: */i, '')}`.slice(0, MAX_SUBJECT);
  return composer(begun ?? newDraft({ to, subject, replyTo: message.id }), outbox, proof);
}
