import { button, element } from './common/dom.js';
import { problemOf } from './draft.js';
import { leave } from './place.js';
import { isBlank } from './text.js';

/**
 * The form for a new message or a reply. Every keystroke is saved.
 * @param {import('./draft.js').Draft} draft
 * @param {import('./outbox.js').Outbox} outbox
 * @param {() => import('./common/api.js').Proof | undefined} [after] the proof of the message that it answers
 */
export function composer(draft, outbox, after) {
  const line = { enterkeyhint: 'next', keydown };
  const to = element('input', { id: 'to', value: draft.to, required: true, autocapitalize: 'none', ...line });
  const subject = element('input', { id: 'subject', value: draft.subject, ...line });
  const body = element('textarea', { id: 'body', rows: after ? '3' : '10' }, draft.body);
  const problem = element('p', { class: 'problem wide' });
  const send = element('button', { class: 'primary' }, 'Send');

  function check() {
    // A reply's subject was filled in by the page, so it does not count.
    send.disabled = isBlank(after ? draft.body : draft.subject + draft.body);
    problem.textContent = problemOf(draft);
  }

  function input() {
    draft = { ...draft, to: to.value, subject: subject.value, body: body.value };
    outbox.save(draft);
    check();
  }

  /**
   * Enter goes on to the next field, where a form would send.
   * @param {Event} event
   */
  function keydown(event) {
    if (event instanceof KeyboardEvent && event.key === 'Enter' && !event.isComposing) {
      event.preventDefault();
      (event.target === to ? subject : body).focus();
    }
  }

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    void outbox.send(draft, after?.());
    leave();
  }

  function discard() {
    leave();
    outbox.discard(draft);
  }

  check();
  return element(
    'form',
    { class: 'composer', 'aria-label': after ? 'Reply' : 'New message', autocomplete: 'off', input, submit },
    element('label', {}, 'To', to),
    element('label', {}, 'Subject', subject),
    element('label', { class: 'wide' }, after ? 'Reply' : 'Message', body),
    problem,
    element('div', { class: 'row wide' }, send, button('Discard', discard, 'quiet')),
  );
}
