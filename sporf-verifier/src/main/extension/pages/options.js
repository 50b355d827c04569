import { messageOf } from '../../js/client/error.js';
import { ask, byId, element, sentence } from './common.js';

/**
 * @import { Answers } from '../background/questions.js'
 * @import { Setting } from '../background/sites.js'
 */

const MAX_POLICY_BYTES = 64 << 20;

const address = /** @type {HTMLInputElement} */ (byId('origin'));
const chooser = /** @type {HTMLInputElement} */ (byId('file'));
const mode = /** @type {HTMLSelectElement} */ (byId('mode'));
const exemptions = /** @type {HTMLInputElement} */ (byId('exempt'));

byId('import').addEventListener('submit', (event) => {
  event.preventDefault();
  change(importPolicy);
});
address.value = new URLSearchParams(location.search).get('origin') ?? '';
byId('private').hidden = await browser.extension.isAllowedIncognitoAccess();
await list();

async function importPolicy() {
  const [file] = chooser.files ?? [];
  if (file.size > MAX_POLICY_BYTES) {
    throw new Error(`${file.name} is larger than ${MAX_POLICY_BYTES >> 20} MiB, so it is no policy`);
  }
  const setting = { policy: await file.text(), mode: modeIn(mode), exempt: namesIn(exemptions) };
  return `${await ask('put', address.value, setting)} now has this policy`;
}

/** @param {() => Promise<string>} action that says what it did */
async function change(action) {
  const outcome = byId('outcome');
  outcome.hidden = true;
  const [className, textContent] = await action().then(
    (done) => ['note sealed', `${done}.`],
    (failure) => ['note rejected', `${sentence(messageOf(failure))} Nothing was changed.`],
  );
  await list();
  Object.assign(outcome, { className, textContent, hidden: false }).scrollIntoView({ block: 'nearest' });
}

async function list() {
  const sites = await ask('sites');
  byId('none').hidden = sites.length > 0;
  byId('sites').replaceChildren(...sites.map(rowOf));
}

/** @param {Awaited<ReturnType<Answers['sites']>>[number]} site */
function rowOf({ origin, mode: current, exempt, machines }) {
  const choice = element('select', { ariaLabel: `When a response of ${origin} fails` });
  choice.append(new Option('Block', 'block'), new Option('Warn', 'warn'));
  choice.value = current;
  choice.onchange = () => change(async () => `${await ask('amend', origin, { mode: modeIn(choice) })} is set to ${choice.value}`);
  const remove = () => ask('remove', origin).then(() => `${origin} is no longer verified`);
  const named = machines.map(({ name, role, root }) => `${name} (${role}, ${root})`).join(', ');
  const notes = [named, ...(exempt.length > 0 ? [`Exempt: ${exempt.join(', ')}`] : [])];
  return element(
    'li',
    {},
    element('div', { className: 'wide' }, element('b', {}, origin), ...notes.map(fine)),
    choice,
    element('button', { onclick: () => change(remove) }, 'Remove'),
  );
}

/** @param {string} text */
function fine(text) {
  return element('p', { className: 'fine' }, text);
}

/** @param {HTMLInputElement} input */
function namesIn({ value }) {
  return value.toLowerCase().match(/[^\s,]+/g) ?? [];
}

/** @param {HTMLSelectElement} choice */
function modeIn(choice) {
  return /** @type {Setting['mode']} */ (choice.value);
}
