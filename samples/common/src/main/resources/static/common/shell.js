/**
 * The frame around a sample: its header, signing in, notices and the demo panel. A page is
 *
 *     <link rel="stylesheet" href="common/style.css"> <script type="module" src="app.js"></script>
 *     <header id="top"><h1>Name</h1></header> <main id="app" hidden>…</main>
 *
 * and its script begins with `const user = await start();`.
 */
import { SporfError } from '../sporf/v1/sporf.js';
import { ApiError, events, expectUser, explain, explainRejection, signOut, unverified, whoIsSignedIn } from './api.js';
import { describePolicy } from './badge.js';
import { button, byId, element } from './dom.js';
import { dismiss, notices, notify } from './notices.js';
import { forgetSaved, hasSaved } from './saved.js';
import { askToSignIn } from './sign-in.js';

const RETRY_MILLIS = 1000;
const MAX_RETRY_MILLIS = 8000;

const top = byId('top', HTMLElement);
const app = byId('app', HTMLElement);

/**
 * Pending while the user is being asked to sign in again.
 * @type {Promise<void> | undefined}
 */
let signingIn;

/**
 * Resolves with the user's name once someone is signed in, and shows `#app`. If the session is lost later, the
 * page is hidden until the same user is back, and reloaded for another.
 * @returns {Promise<string>}
 */
export async function start() {
  top.after(notices);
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
  events.addEventListener('change', (event) => reportRejection(/** @type {CustomEvent} */ (event).detail));

  const user =
    (await persist(whoIsSignedIn)) ??
    (await askToSignIn(document.body, about, 'Every response here is checked in your browser.'));
  expectUser(user);
  events.addEventListener('lost', (event) => {
    signingIn ??= signInAgain(user, about, /** @type {CustomEvent} */ (event).detail);
  });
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
      dismiss('connection');
      return result;
    } catch (error) {
      if (!signingIn) {
        reportFailure(error);
      }
      await (signingIn ?? pause(delay));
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

/** @param {unknown} error */
function reportFailure(error) {
  if (error instanceof SporfError && error.kind === 'rejected') {
    notify('rejection', `Rejected. ${explain(error)}`);
  } else {
    notify('connection', `${explain(error)} Trying again…`);
  }
}

/** @param {import('./api.js').Proof} proof */
function reportRejection({ state, verdict }) {
  // A wrong subject may be no more than a session that has ended; its caller learns which.
  if (state === 'rejected' && verdict.reason !== 'wrong-subject') {
    notify('rejection', `Rejected. ${explainRejection(verdict.reason)}`);
  }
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
  try {
    await signOut();
    forgetSaved(user);
    location.replace(location.pathname);
  } catch (error) {
    notify(
      'sign-out',
      `${error instanceof ApiError ? 'You are still signed in.' : 'You may still be signed in.'} ${explain(error)}`,
    );
  }
}

/** @param {number} millis */
function pause(millis) {
  return new Promise((resolve) => setTimeout(resolve, millis));
}
