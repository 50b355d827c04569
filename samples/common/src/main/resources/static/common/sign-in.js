/** The form that signs in or up. It lies over the page, so whatever was being written is still there afterwards. */
import { explain, signIn } from './api.js';
import { button, element } from './dom.js';
import { forgetSignOut } from './sign-out.js';

/**
 * Resolves with the user's name once someone has signed in.
 * @param {HTMLElement} parent
 * @param {{ demoNames: string[], demoPassword: string, ownPolicy: boolean }} about
 * @param {string} greeting
 * @returns {Promise<string>}
 */
export function askToSignIn(parent, about, greeting) {
  const name = element('input', { id: 'name', required: true, autocomplete: 'username', autocapitalize: 'none' });
  const password = element('input', {
    id: 'password',
    type: 'password',
    required: true,
    autocomplete: 'current-password',
  });
  const problem = element('p', { class: 'problem', role: 'alert' });
  const signUp = element('button', { id: 'sign-up' }, 'Create account');
  const form = element(
    'form',
    { id: 'sign-in', class: 'card' },
    element('h2', {}, 'Sign in'),
    element('p', { class: 'fine' }, greeting),
    element('label', {}, 'Name', name),
    element('label', {}, 'Password', password),
    problem,
    element('div', { class: 'row' }, element('button', { class: 'primary' }, 'Sign in'), signUp),
  );

  /** @param {string} demoName */
  function signInAs(demoName) {
    name.value = demoName;
    password.value = about.demoPassword;
    form.requestSubmit();
  }

  if (about.demoNames.length > 0) {
    form.append(
      element('hr'),
      element('div', { class: 'row' }, ...about.demoNames.map((each) => button(each, () => signInAs(each)))),
      element(
        'p',
        { class: 'fine' },
        `Password: ${about.demoPassword}. Try a second demo account in a private window.`,
      ),
    );
  }
  parent.append(form);
  name.focus();

  return new Promise((resolve) => {
    form.addEventListener('submit', async (event) => {
      event.preventDefault();
      if (form.ariaBusy) {
        return;
      }
      form.ariaBusy = 'true';
      problem.textContent = '';
      try {
        resolve(await signIn(name.value, password.value, event.submitter === signUp));
        forgetSignOut();
        form.remove();
      } catch (error) {
        problem.textContent = explain(error);
        form.ariaBusy = null;
      }
    });
  });
}
