/**
 * The frame around a sample: its header, signing in, notices and the demo panel. A page is
 *
 *     <link rel="stylesheet" href="common/style.css"> <script type="module" src="app.js"></script>
 *     <header id="top"><h1>Name</h1></header> <main id="app" hidden>…</main>
 *
 * and its script begins with `const user = await start();`.
 */
import { api, events, expectUser, server, stopCalls, unverified, whoIsSignedIn } from './api.js';
import { describePolicy } from './badge.js';
import { button, byId, element } from './dom.js';
import { dismissAll, notices } from './notices.js';
import { forgetSaved, hasSaved } from './saved.js';
import { askToSignIn } from './sign-in.js';
import { endSession, forgetSignOut, isSigningOut, noteSignOut, whenAnotherTabSignsOut } from './sign-out.js';
import { reportFailure, reportSuccess, reportTrouble } from './trouble.js';

const RETRY_MILLIS = 1000;
const MAX_RETRY_MILLIS = 8000;
const MAX_PROBE_MILLIS = 4000;

const top = byId('top', HTMLElement);
const app = byId('app', HTMLElement);

/**
 * Pending while the user is being asked to sign in again.
 * @type {Promise<void> | undefined}
 */
let signingIn;

/** @type {Promise<void> | undefined} */
let probing;

/**
 * Resolves with the user's name once someone is signed in, and shows `#app`. If the session is lost later, the
 * page is hidden until the same user is back, and reloaded for another.
 * @returns {Promise<string>}
 */
export async function start() {
  top.after(notices);
  reportTrouble();
  server.addEventListener('change', () => (probing ??= probe()));
  const about = await persist(() => unverified('about'));
  describePolicy(about.ownPolicy);
  if (about.demoPanel) {
    top.append((await import('./demo.js')).demoPanel());
  }
  await persist(checkThatItCanVerify);
  if (about.ownPolicy) {
    document.body.append(
      element('footer', {}, 'Software root: the server vouches for itself, which proves nothing about hardware.'),
    );
  }

  const user =
    (await awaitSession(about.demoPanel)) ??
    (await askToSignIn(document.body, about, 'Every response here is checked in your browser.'));
  expectUser(user);
  events.addEventListener('lost', (event) => {
    signingIn ??= signInAgain(user, about, /** @type {CustomEvent} */ (event).detail);
  });
  whenAnotherTabSignsOut(user, close);
  top.append(
    element('span', { id: 'user' }, user),
    button('Sign out', () => leave(user), 'quiet'),
  );
  app.hidden = false;
  return user;
}

/**
 * Runs a step that is safe to repeat until it succeeds. Meanwhile the user is told why it fails.
 * @template T
 * @param {() => Promise<T>} step
 * @returns {Promise<T>}
 */
export async function persist(step) {
  for (let delay = RETRY_MILLIS; ; delay = Math.min(2 * delay, MAX_RETRY_MILLIS)) {
    await signingIn;
    try {
      const result = await step();
      reportSuccess();
      return result;
    } catch (error) {
      if (!signingIn) {
        reportFailure(error);
      }
      await (signingIn ?? pause(delay, 'recovered'));
    }
  }
}

/**
 * Runs a step for as long as the page is open, whatever fails.
 * @param {() => Promise<unknown>} step
 * @param {number} [millis] the pause between steps; none for a long poll
 */
export async function keepPolling(step, millis = 0) {
  for (;;) {
    await persist(step);
    if (millis > 0) {
      await pause(millis);
    }
  }
}

async function checkThatItCanVerify() {
  if (!isSecureContext) {
    throw new Error('Browsers verify signatures only on HTTPS or localhost. Open the page there.');
  }
  await unverified('policy');
}

/** A long poll can be silent for a long time, so it is a quick request that shows when the server is back. */
async function probe() {
  for (let delay = RETRY_MILLIS; server.state !== 'ok'; delay = Math.min(2 * delay, MAX_PROBE_MILLIS)) {
    await pause(delay);
    await api('status', { anyone: true }).catch(() => {});
  }
  probing = undefined;
}

/**
 * Asks who is signed in. While a rejected server keeps the page from opening, a card says so.
 * @param {boolean} hasDemo
 */
async function awaitSession(hasDemo) {
  const card = element(
    'section',
    { id: 'shut', class: 'card' },
    element('h2', {}, 'This server is rejected'),
    element('p', {}, 'It failed verification, so nothing from it is shown. The page opens by itself once it passes.'),
    hasDemo ? element('p', {}, 'Someone has used a switch of the demo. To undo that, press Demo at the top.') : '',
  );
  document.body.append(card);
  const user = await persist(async () => {
    await endSession();
    const found = await whoIsSignedIn();
    if (isSigningOut(found)) {
      throw new Error('The server has not yet signed you out.');
    }
    forgetSignOut();
    return found;
  });
  card.remove();
  return user;
}

/**
 * @param {string} user
 * @param {Parameters<typeof askToSignIn>[1]} about
 * @param {string | null} other whom the server now takes this browser for
 */
async function signInAgain(user, about, other) {
  const why = other ? `A response was made for ${other}, not for you, and was rejected.` : 'Your session has ended.';
  app.hidden = true;
  document.querySelectorAll('dialog').forEach((each) => each.close());
  const name = await askToSignIn(document.body, about, `${why} Sign in as ${user} again: your unsent text is kept.`);
  if (name !== user) {
    return location.reload();
  }
  app.hidden = false;
  signingIn = undefined;
}

/** @param {string} user */
async function leave(user) {
  if (hasSaved(user) && !confirm('Sign out, and discard what you have not sent?')) {
    return;
  }
  noteSignOut(user);
  await close(() => forgetSaved(user));
}

/**
 * What each of a user's tabs does when one signs out. The others keep their unsent text, since nobody was asked about
 * it, and show it only when that user is back.
 * @param {() => void} [forget]
 */
async function close(forget) {
  stopCalls();
  signingIn = undefined;
  app.hidden = true;
  document.querySelectorAll('dialog').forEach((each) => each.close());
  document.querySelectorAll('#user, #user + button, #sign-in').forEach((each) => each.remove());
  dismissAll();
  addEventListener('beforeunload', (event) => event.stopImmediatePropagation(), { capture: true });
  addEventListener('pagehide', () => forget?.());
  await persist(endSession);
  location.replace(location.pathname);
}

/**
 * @param {number} millis
 * @param {string} [until] an event that cuts it short
 */
function pause(millis, until) {
  return new Promise((resolve) => {
    setTimeout(resolve, millis);
    if (until) {
      events.addEventListener(until, resolve, { signal: AbortSignal.timeout(millis) });
    }
  });
}
