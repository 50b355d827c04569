/** The demo panel: ways to make things go wrong, and to put them right. */
import { publisher } from '../publisher.js';
import { SporfError } from '../sporf/v1/sporf.js';
import { api, explain, unverified } from './api.js';
import { badge } from './badge.js';
import { button, dialog, element } from './dom.js';

const DEPLOY_MILLIS = 120_000;
const POLL_MILLIS = 250;

/** Returns the button that opens the panel. */
export function demoPanel() {
  const slow = element('input', { id: 'demo-slow', type: 'checkbox' });
  slow.addEventListener('change', () => flip(`slow?on=${slow.checked}`));
  const alter = element('button', { id: 'demo-alter', click: () => flip('alter') }, 'Alter the next response');
  const code = element('button', { id: 'demo-code', click: () => flip(unknownCode ? 'allow' : 'load') });
  const publish = element('button', { id: 'demo-publish', click: () => deploy('publish', releases.next) });
  const rollBack = element('button', { id: 'demo-roll-back', click: goBack });
  const releaseState = element('p', { id: 'demo-release', role: 'status' });
  const releasing = section(
    `Deploying or rolling back restarts the server. Open pages fetch the signed policy by themselves. For every visitor.
      The demo holds its own publisher’s key, which a real deployment never does.`,
    element('div', { class: 'row' }, publish, rollBack),
    releaseState,
  );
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
    releasing,
    section(
      'Or close this panel, and use the application.',
      element('div', { class: 'row' }, button('Make a request', probe, 'primary'), outcome),
    ),
  );
  let unknownCode = '';
  let releases = { publisher, running: '', published: '', next: '', dropped: '' };

  async function refresh() {
    const switches = await unverified('demo');
    unknownCode = switches.unknownCode;
    slow.checked = switches.slow;
    alterState.textContent = switches.altering ? 'Your next response will be altered.' : '';
    code.textContent = unknownCode ? 'Allow that code in the policy' : 'Load unknown code';
    codeState.textContent = unknownCode ? `${unknownCode} is running, so every seal fails.` : '';
    releases = switches.releases ?? releases;
    releasing.hidden = !releases.running;
    showReleases();
  }

  function showReleases() {
    const { running, published, next, dropped } = releases;
    const isStale = releases.publisher !== publisher;
    publish.textContent = `Publish and deploy ${next}`;
    publish.hidden = isStale;
    rollBack.textContent = running === published ? `Roll back to ${dropped}` : `Publish ${running} again`;
    rollBack.hidden = isStale || (running === published && !dropped);
    releaseState.className = isStale || running !== published ? 'problem' : '';
    releaseState.textContent = isStale
      ? 'The demo has lost the key that this page pins, and made a new one. Reload the page.'
      : `Release ${running} is running. The policy lists ${running === published ? 'no other' : `only ${published}`}.`;
  }

  async function goBack() {
    if (releases.running === releases.published) {
      await deploy('roll-back', releases.dropped);
    } else if (await flip('publish-again')) {
      await probe();
    }
  }

  /**
   * @param {string} action
   * @param {string} release which runs once it is done
   */
  async function deploy(action, release) {
    publish.disabled = rollBack.disabled = true;
    outcome.replaceChildren();
    releaseState.textContent = `Deploying ${release}…`;
    if (await flip(action, restarted)) {
      await probe();
    }
    publish.disabled = rollBack.disabled = false;
    showReleases();
  }

  /**
   * @param {string} action
   * @param {() => Promise<void>} [done] waits for an action that goes on after its answer
   * @returns {Promise<boolean>} whether it worked
   */
  async function flip(action, done) {
    panel.ariaBusy = 'true';
    try {
      const { csrf } = await unverified('demo');
      await unverified(`demo/${action}`, { method: 'POST', headers: { 'X-CSRF-TOKEN': csrf } });
      await done?.();
      await refresh();
      return true;
    } catch (error) {
      report(error);
      return false;
    } finally {
      panel.ariaBusy = null;
    }
  }

  async function probe() {
    await api('status').then(({ proof }) => outcome.replaceChildren(badge(proof)), report);
    await refresh().catch(report);
    outcome.scrollIntoView({ block: 'nearest' });
  }

  /** @param {unknown} error */
  function report(error) {
    const verdict = error instanceof SporfError && error.kind === 'rejected' ? error.verdict : undefined;
    outcome.replaceChildren(element('span', { class: 'problem' }, explain(error)));
    if (verdict?.detail) {
      outcome.append(element('p', { class: 'fine' }, `The verifier says: ${verdict.detail}`));
    }
  }

  async function open() {
    outcome.replaceChildren();
    await refresh().catch(report);
    panel.showModal();
  }

  return element('button', { id: 'open-demo', 'aria-haspopup': 'dialog', click: open }, 'Demo');
}

/** The server names no releases until the new one is ready. */
async function restarted() {
  for (const deadline = Date.now() + DEPLOY_MILLIS; Date.now() < deadline; ) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLIS));
    if ((await unverified('demo').catch(() => undefined))?.releases) {
      return;
    }
  }
  throw new Error('The release did not start. The server’s log says why.');
}

/**
 * @param {string} help
 * @param {Node} control
 * @param {...Node} state
 */
function section(help, control, ...state) {
  return element('section', {}, control, element('p', { class: 'fine' }, help), ...state);
}
