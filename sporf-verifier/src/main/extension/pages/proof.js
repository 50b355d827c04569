// The toolbar's popup. With `?tab=ID` it is a page of its own, about that tab.

import { messageOf } from '../../js/client/error.js';
import { describeSources } from '../../js/sources/tree.js';
import { ask, byId, element, sentence } from './common.js';
import { meaningOf, MEASURED, ROOTS, STATES } from './words.js';

/** @typedef {NonNullable<Awaited<ReturnType<import('../background/questions.js').Answers['page']>>>} Summary */

const REFRESH_MILLIS = 300;

const [active] = await browser.tabs.query({ active: true, currentWindow: true });
const tabId = Number(new URLSearchParams(location.search).get('tab') ?? active.id);
let shown = '';

byId('policies').onclick = openPolicies;
setInterval(refresh, REFRESH_MILLIS);
await refresh();

async function refresh() {
  const page = await ask('page', tabId);
  const text = JSON.stringify(page ?? null);
  if (text === shown) {
    return;
  }
  shown = text;
  if (page) {
    showState(page);
    showFacts(page);
    byId('responses').replaceChildren(...page.responses.map(rowOf));
  } else {
    Object.assign(byId('state'), { className: 'note', textContent: 'Nothing in this tab is verified.' });
  }
}

/** @param {Summary} page */
function showState({ origin, blocks, state, failure, stranger }) {
  const meaning = failure ? meaningOf(failure.verdict.reason ?? failure.verdict.verdict) : STATES[state];
  const outcome = blocks || !failure ? '' : ' It was let through, since this site is set to warn.';
  byId('origin').textContent = origin;
  byId('state').className = `note ${state}`;
  byId('state').replaceChildren(element('b', {}, sentence(state)), ` ${meaning}${outcome}`);
  byId('change').hidden = stranger === undefined;
  byId('change-text').textContent = `A response was made for ${stranger}, whom you had not signed in as.`;
  byId('accept').onclick = () => ask('acceptSubject', tabId, String(stranger)).then(refresh);
}

/** @param {Summary} page */
function showFacts({ responses, subject, following }) {
  const passed = responses.flatMap(({ verdict }) => (verdict?.attestedAt ? [verdict] : []));
  const newest = Math.max(...passed.map(({ attestedAt }) => Date.parse(String(attestedAt))));
  /** @param {(verdict: (typeof passed)[number]) => string | null} fact */
  const all = (fact) => [...new Set(passed.map(fact))].filter(Boolean).join('; ');
  const facts = {
    'Made for': subject ?? 'No one',
    Machine: all(({ machine }) => machine),
    Release: all(({ release, commit }) => (release === null ? 'Not named' : release + (commit ? `, from commit ${commit}` : ''))),
    Source: all(({ sourceUrl }) => sourceUrl),
    'Certified by': all(({ issuer }) => issuer),
    Root: all(({ root }) => root && ROOTS[root]),
    Measured: all(({ measured }) => measured && MEASURED[measured]),
    'Attested time': new Date(newest).toLocaleString(),
    ...(following && { Policy: following.inForce }),
  };
  const rows = Object.entries(facts).filter(([, value]) => value).flatMap(([name, value]) => [element('dt', {}, name), element('dd', {}, value)]);
  byId('facts').replaceChildren(...(passed.length > 0 ? rows : []));
  Object.assign(byId('refusal'), { textContent: following?.problem ?? '', hidden: !following?.problem });
}

/** @param {Summary['responses'][number]} response */
function rowOf({ id, method, url, verdict, subject, isCut, hasReceipt }) {
  const { pathname, search } = new URL(url);
  const state = verdict?.verdict ?? (isCut ? 'cut short' : 'checking');
  const notes = [verdict?.detail && `${verdict.reason ?? state}: ${verdict.detail}`, subject && `For ${subject}`];
  notes.push(...describeSources(verdict?.sources ?? []).map((source) => `Made from ${source}`));
  const about = element('div', { className: 'wide' }, element('p', { title: url }, `${method} ${pathname}${search}`));
  about.append(...notes.flatMap((note) => (note ? [element('p', { className: 'fine' }, note)] : [])));
  const receipt = element('button', { disabled: !hasReceipt, onclick: () => saveReceipt(id) }, 'Receipt');
  return element('li', {}, about, element('span', { className: `chip ${state}` }, state), receipt);
}

/** @param {string} id */
async function saveReceipt(id) {
  try {
    const href = URL.createObjectURL(new Blob([await ask('receipt', tabId, id)], { type: 'application/json' }));
    element('a', { href, download: 'receipt.json' }).click();
    byId('problem').hidden = true;
  } catch (failure) {
    Object.assign(byId('problem'), { textContent: sentence(messageOf(failure)), hidden: false });
  }
}

async function openPolicies() {
  const { url = '' } = await browser.tabs.get(tabId);
  const origin = /^https?:/.test(url) ? new URL(url).origin : '';
  await browser.tabs.create({ url: `options.html?${new URLSearchParams({ origin })}` });
  window.close();
}
