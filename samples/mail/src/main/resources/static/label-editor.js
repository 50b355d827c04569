import { api, explain, sporf } from './common/api.js';
import { element } from './common/dom.js';
import { ownLabels, refreshSoon } from './mailbox.js';
import { MAX_LABEL } from './place.js';
import { nameOf } from './text.js';

/**
 * The labels of an open message, to add to and remove.
 * @param {import('./mailbox.js').Message} message
 * @param {import('./common/api.js').Proof} proof the message's
 */
export function labelEditor(message, proof) {
  const chips = element('ul', { class: 'chips', 'aria-label': 'Its labels' }, ...ownLabels(message).map(chip));
  const input = element('input', { id: 'label', placeholder: 'Label', 'aria-label': 'Label to add', required: true });
  input.maxLength = MAX_LABEL;
  const state = element('p', { role: 'status' });

  /** @param {string} name */
  function chip(name) {
    const click = () => change('DELETE', name);
    const remove = element('button', { type: 'button', 'aria-label': `Remove the label ${nameOf(name)}`, click }, '×');
    return element('li', { class: 'chip' }, nameOf(name), remove);
  }

  /**
   * @param {'POST' | 'DELETE'} method
   * @param {string} name
   */
  async function change(method, name) {
    state.className = 'fine';
    state.textContent = proof.state === 'sealed' ? '' : 'Waiting for this message’s seal…';
    const path = `messages/${message.id}/labels?${new URLSearchParams({ name })}`;
    try {
      const answer = await api(path, { method, after: proof });
      if (chips.contains(document.activeElement)) {
        input.focus();
      }
      chips.replaceChildren(...ownLabels(answer.data).map(chip));
      sporf.mark(chips, answer.proof);
      if (input.value === name) {
        input.value = '';
      }
      state.textContent = '';
      refreshSoon();
    } catch (error) {
      state.className = 'problem';
      state.textContent = explain(error);
    }
  }

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    void change('POST', input.value);
  }

  return element('form', { class: 'labels row', submit }, chips, input, element('button', {}, 'Add label'), state);
}
