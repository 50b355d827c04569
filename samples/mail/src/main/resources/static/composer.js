import { button, element } from './common/dom.js';
import { problemOf } from './outbox.js';
import { here, linkTo } from './place.js';

/**
 * The form for a new message or a reply. Every keystroke is saved.
 * @param {import('./outbox.js').Draft} draft
 * @param {import('./outbox.js').Outbox} outbox
 * @param {import('./common/api.js').Proof} [after] the proof of the message that it answers
 */
export function composer(draft, outbox, after) {
  const to = element('input', { id: 'to', value: draft.to, required: true, autocapitalize: 'none' });
  const subject = element('input', { id: 'subject', value: draft.subject });
  const body = element('textarea', { id: 'body', rows: after ? '3' : '10' }, draft.body);
  const send = element('button', { class: 'primary' }, 'Send');

  function input() {
    // Changed text is another message, so it must not pass for a repeat of the last attempt.
    draft = { ...draft, key: crypto.randomUUID(), to: to.value, subject: subject.value, body: body.value };
    outbox.save(draft);
  }

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    void outbox.send(draft, after);
    leave();
  }

  function discard() {
    outbox.discard(draft);
    leave();
  }

  return element(
    'form',
    { class: 'composer', 'aria-label': after ? 'Reply' : 'New message', autocomplete: 'off', input, submit },
    element('label', {}, 'To', to),
    element('label', {}, 'Subject', subject),
    element('label', { class: 'wide' }, after ? 'Reply' : 'Message', body),
    element('p', { class: 'problem wide' }, problemOf(draft)),
    element('div', { class: 'row wide' }, send, button('Discard', discard, 'quiet')),
  );
}

function leave() {
  const { label, before } = here();
  location.replace(linkTo({ label, before }));
}
