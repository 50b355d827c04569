/** The demo panel: ways to make things go wrong, and to put them right. */
import { api, explain, unverified } from './api.js';
import { badge } from './badge.js';
import { button, dialog, element } from './dom.js';

/** Returns the button that opens the panel. */
export function demoPanel() {
  const slow = element('input', { id: 'demo-slow', type: 'checkbox' });
  slow.addEventListener('change', () => flip(`slow?on=${slow.checked}`));
  const alter = element('button', { id: 'demo-alter', click: () => flip('alter') }, 'Alter the next response');
  const code = element('button', { id: 'demo-code', click: () => flip(unknownCode ? 'allow' : 'load') });
  const alterState = element('p', { class: 'problem', role: 'status' });
  const codeState = element('p', { class: 'problem', role: 'status' });
  const outcome = element('span', { id: 'demo-outcome', role: 'status' });
  const panel = dialog(
    'demo',
    'Demo panel',
    section(
      'Seals take as long as a quote, but responses do not wait. For every visitor.',
      element('label', { class: 'row' }, slow, 'Slow the TPM to 900 ms'),
    ),
    section('One bit changes after the server has signed. For you alone.', alter, alterState),
    section('The server measures and runs a class that the policy does not list. For every visitor.', code, codeState),
    section(
      'Or close this panel, and use the application.',
      element('div', { class: 'row' }, button('Make a request', probe, 'primary'), outcome),
    ),
  );
  let unknownCode = '';

  async function refresh() {
    const switches = await unverified('demo');
    unknownCode = switches.unknownCode;
    slow.checked = switches.slow;
    alterState.textContent = switches.altering ? 'Your next response will be altered.' : '';
    code.textContent = unknownCode ? 'Allow that code, as a release would' : 'Load unknown code';
    codeState.textContent = unknownCode ? `${unknownCode} is running, so every seal fails.` : '';
  }

  /** @param {string} action */
  async function flip(action) {
    panel.ariaBusy = 'true';
    try {
      const { csrf } = await unverified('demo');
      await unverified(`demo/${action}`, { method: 'POST', headers: { 'X-CSRF-TOKEN': csrf } });
      await refresh();
    } catch (error) {
      report(error);
    }
    panel.ariaBusy = null;
  }

  async function probe() {
    await api('status').then(({ proof }) => outcome.replaceChildren(badge(proof)), report);
    await refresh().catch(report);
  }

  /** @param {unknown} error */
  function report(error) {
    outcome.replaceChildren(element('span', { class: 'problem' }, explain(error)));
  }

  async function open() {
    outcome.replaceChildren();
    await refresh().catch(report);
    panel.showModal();
  }

  return element('button', { id: 'open-demo', 'aria-haspopup': 'dialog', click: open }, 'Demo');
}

/**
 * @param {string} help
 * @param {Node} control
 * @param {...Node} state
 */
function section(help, control, ...state) {
  return element('section', {}, control, element('p', { class: 'fine' }, help), ...state);
}
