/** The labels with their unread counts, and the messages under the current one. */
import { api } from './common/api.js';
import { badge } from './common/badge.js';
import { byId, element, time } from './common/dom.js';
import { persist } from './common/shell.js';
import { LiveList } from './live-list.js';
import { here, linkTo, query } from './place.js';

/**
 * @typedef {{ name: string, unread: number }} Label
 * @typedef {{ id: number, from: string, to: string[], subject: string, body: string, sentAt: string,
 *   unread: boolean, labels: string[] }} Message
 */

const labels = new LiveList(byId('labels', HTMLElement), (/** @type {Label} */ label) => label.name, drawLabel);
const messages = new LiveList(byId('messages', HTMLElement), (/** @type {Message} */ { id }) => id, drawMessage);
const nothing = byId('nothing', HTMLElement);
const newest = byId('newest', HTMLAnchorElement);
const older = byId('older', HTMLAnchorElement);

let listed = '';
let asked = 0;
let shown = 0;

/** Follows the address to another label or page. */
export function showMailbox() {
  const { label, before } = here();
  const wanted = query({ label, before });
  if (listed === wanted) {
    return;
  }
  listed = wanted;
  messages.keepOnly([]);
  nothing.hidden = older.hidden = true;
  newest.hidden = !before;
  newest.href = linkTo({ label });
  refreshSoon();
}

/** Shows a change without waiting for the next poll. */
export function refreshSoon() {
  void persist(refresh);
}

export async function refresh() {
  const [turn, wanted] = [++asked, listed];
  const { data, proof } = await api(`mailbox?${wanted}`);
  if (turn < shown || wanted !== listed) {
    return; // Overtaken by a later answer, or by the user.
  }
  shown = turn;
  labels.show(data.labels, proof);
  messages.show(data.messages, proof);

  const { label } = here();
  for (const link of document.querySelectorAll('#labels a')) {
    link.ariaCurrent = link.getAttribute('href') === linkTo({ label }) ? 'page' : null;
  }
  nothing.hidden = data.messages.length > 0;
  older.hidden = !data.more;
  older.href = linkTo({ label, before: data.messages.at(-1)?.id });
  const [inbox] = data.labels;
  document.title = inbox.unread ? `(${inbox.unread}) Sporf Mail` : 'Sporf Mail';
}

/**
 * The labels that the user gave it.
 * @param {Message} message
 */
export function ownLabels(message) {
  return message.labels.filter((name) => name !== 'Inbox' && name !== 'Sent');
}

/** @param {{ subject: string }} message */
export function subjectOf(message) {
  return message.subject || '(no subject)';
}

/** @param {Label} label */
function drawLabel({ name, unread }) {
  const link = element('a', { href: linkTo({ label: name }) }, element('span', { class: 'name' }, name));
  if (unread) {
    link.append(element('span', { class: 'count' }, `${unread}`, unseen(' unread')));
  }
  return element('li', { 'data-label': name }, link);
}

/**
 * @param {Message} message
 * @param {import('./common/api.js').Proof} proof
 */
function drawMessage(message, proof) {
  const { label, before } = here();
  const link = element(
    'a',
    { href: linkTo({ label, before, message: `${message.id}` }) },
    unseen(message.unread ? 'Unread' : ''),
    element('span', { class: 'who' }, message.labels.includes('Inbox') ? message.from : `To ${message.to.join(', ')}`),
    element('span', { class: 'subject' }, subjectOf(message)),
    element('span', { class: 'chips' }, ...ownLabels(message).map((name) => element('span', { class: 'chip' }, name))),
    element('span', { class: 'preview' }, message.body),
  );
  const side = element('div', { class: 'side' }, time(message.sentAt), badge(proof));
  return element('li', { class: message.unread ? 'unread' : '', 'data-id': `${message.id}` }, link, side);
}

/** @param {string} words for screen readers */
function unseen(words) {
  return element('span', { class: 'unseen' }, words);
}
