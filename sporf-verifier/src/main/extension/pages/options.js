import { messageOf } from '../../js/client/error.js';
import { ask, byId, element, sentence } from './common.js';

/**
 * @import { Answers } from '../background/questions.js'
 * @import { Setting } from '../background/sites.js'
 */

const MAX_POLICY_BYTES = 64 << 20;

const address = /** @type {HTMLInputElement} */ (byId('origin'));
const chooser = /** @type {HTMLInputElement} */ (byId('file'));
const url = /** @type {HTMLInputElement} */ (byId('url'));
const publishers = /** @type {HTMLTextAreaElement} */ (byId('publisher'));
const threshold = /** @type {HTMLInputElement} */ (byId('threshold'));
const replaceDamaged = /** @type {HTMLInputElement} */ (byId('replace-damaged'));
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
  const [release, minRelease] = ['release', 'min-release'].map(
    (id) => /** @type {HTMLInputElement} */ (byId(id)).value.trim() || undefined,
  );
  const setting = { ...(await source()), release, minRelease, mode: modeIn(mode), exempt: namesIn(exemptions) };
  return `${await ask('put', address.value, setting, replaceDamaged.checked)} now has this policy`;
}

async function source() {
  const [file] = chooser.files ?? [];
  const [policy, publisher] = [url.value.trim(), publishers.value.trim()];
  if (policy && publisher && !file) {
    return { policy: policy, publisher, threshold: threshold.valueAsNumber };
  } else if (policy || publisher || !file) {
    throw new Error("Give either a signed policy's URL with its publishers' keys, or a policy file");
  } else if (file.size > MAX_POLICY_BYTES) {
    throw new Error(`${file.name} is larger than ${MAX_POLICY_BYTES >> 20} MiB, so it is no policy`);
  }
  // With its byte-order mark, if it has one, since a receipt names the file by its digest.
  return { policy: new TextDecoder('utf-8', { ignoreBOM: true }).decode(await file.arrayBuffer()) };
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
function rowOf({ origin, mode: current, exempt, release, minRelease, machines, following }) {
  const choice = element('select', { ariaLabel: `When a response of ${origin} fails` });
  choice.append(new Option('Block', 'block'), new Option('Warn', 'warn'));
  choice.value = current;
  choice.onchange = () => change(async () => `${await ask('setMode', origin, modeIn(choice))} is set to ${choice.value}`);
  const remove = () => ask('remove', origin).then(() => `${origin} is no longer verified`);
  const named = machines.map(({ name, role, root }) => `${name} (${role}, ${root})`).join(', ');
  const notes = [following?.url, following?.inForce, named, exempt.length > 0 && `Exempt: ${exempt.join(', ')}`];
  notes.push(release && `Only release ${release}`, minRelease && `At least release ${minRelease}`);
  const problems = following?.problem ? [element('p', { className: 'note provisional' }, following.problem)] : [];
  return element(
    'li',
    {},
    element('div', { className: 'wide' }, element('b', {}, origin), ...notes.flatMap((note) => (note ? fine(note) : [])), ...problems),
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
