/** The labels with their unread counts, and the messages under the current one. */
import { api } from './common/api.js';
import { badge } from './common/badge.js';
import { byId, element, time } from './common/dom.js';
import { persist } from './common/shell.js';
import { LiveList } from './live-list.js';
import { here, linkTo, query, redirect, say } from './place.js';
import { nameOf, subjectOf } from './text.js';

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

/** Follows the address. The list stays as it is under an open message, so Back finds it where it was. */
export function showMailbox() {
  const { label, before } = here();
  const wanted = query({ label, before });
  if (listed !== wanted) {
    listed = wanted;
    messages.keepOnly([]);
    byId('mailbox', HTMLElement).scrollTop = 0;
    nothing.hidden = older.hidden = true;
    newest.hidden = !before;
    newest.href = linkTo({ label });
    refreshSoon();
  }
}

/** Shows a change without waiting for the next poll. */
export function refreshSoon() {
  void persist(refresh);
}

export async function refresh() {
  const [turn, wanted] = [++asked, listed];
  const { data, proof } = await api(`mailbox?${wanted}`);
  const { label, before } = here();
  if (turn < shown || wanted !== query({ label, before })) {
    return; // Overtaken by a later answer, or by the user.
  }
  shown = turn;
  labels.show(data.labels, proof);
  messages.show(data.messages, proof);

  for (const link of document.querySelectorAll('#labels a')) {
    link.ariaCurrent = link.getAttribute('href') === linkTo({ label }) ? 'page' : null;
  }
  nothing.hidden = data.messages.length > 0;
  older.hidden = !data.more;
  older.href = linkTo({ label, before: data.messages.at(-1)?.id });
  const [inbox] = data.labels;
  document.title = inbox.unread ? `(${inbox.unread}) Sporf Mail` : 'Sporf Mail';
  if (byId('page', HTMLElement).hidden) {
    leaveIfNothing(data.labels, data.messages);
  }
}

/**
 * An address may be mistyped, or have outlived its label.
 * @param {Label[]} known
 * @param {Message[]} found
 */
function leaveIfNothing(known, found) {
  const { label, before } = here();
  const name = known.find((each) => each.name.toLowerCase() === label.toLowerCase())?.name;
  if (!name) {
    redirect({ label: 'Inbox' });
    say('You have no such label.');
  } else if (name !== label || (before && found.length === 0)) {
    redirect({ label: name });
  }
}

/**
 * The labels that the user gave it.
 * @param {Message} message
 */
export function ownLabels(message) {
  return message.labels.filter((name) => name !== 'Inbox' && name !== 'Sent');
}

/** @param {string} label */
function drawChip(label) {
  return element('span', { class: 'chip' }, nameOf(label));
}

/** @param {Label} label */
function drawLabel({ name, unread }) {
  const link = element('a', { href: linkTo({ label: name }) }, element('span', { class: 'name' }, nameOf(name)));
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
  // Mail to oneself is under both, but arrives only in the Inbox.
  const received = label !== 'Sent' && message.labels.includes('Inbox');
  const unread = received && message.unread;
  const link = element(
    'a',
    { href: linkTo({ label, before, message: `${message.id}` }) },
    unseen(unread ? 'Unread' : ''),
    element('span', { class: 'who' }, received ? message.from : `To ${message.to.join(', ')}`),
    element('span', { class: 'subject' }, subjectOf(message)),
    element('span', { class: 'chips' }, ...ownLabels(message).map(drawChip)),
    element('span', { class: 'preview' }, message.body),
  );
  const side = element('div', { class: 'side' }, time(message.sentAt), badge(proof));
  return element('li', { class: unread ? 'unread' : '', 'data-id': `${message.id}` }, link, side);
}

/** @param {string} words for screen readers */
function unseen(words) {
  return element('span', { class: 'unseen' }, words);
}
