/** Wires the messenger together: the long poll, the room, the open conversation and the forms. */
import { BuddyList } from './buddies.js';
import { api, events, explain } from './common/api.js';
import { byId, refreshTimes } from './common/dom.js';
import { dismiss, notify } from './common/notices.js';
import { saved } from './common/saved.js';
import { start } from './common/shell.js';
import { Conversation } from './conversation.js';
import { Room, ROOM } from './room.js';
import { scrollToEnd, thread } from './thread.js';
import { Updates } from './updates.js';

const MAX_TEXT = 2000;

const user = await start();
const buddies = new BuddyList();
const text = byId('text', HTMLTextAreaElement);
const compose = byId('compose', HTMLFormElement);
const buddyName = byId('buddy-name', HTMLInputElement);
const roomLink = byId('room-link', HTMLElement);
const room = new Room(user, { edit, fetchAgain });
const updates = new Updates(user, show);

/** @type {Map<string, Conversation>} with the room, and everyone who has been a buddy while the page was open */
const conversations = new Map([[ROOM, room]]);
/** @type {Conversation | undefined} */
let open;
let isOpening = false;

/**
 * @param {import('./updates.js').Update} update
 * @param {import('./common/api.js').Proof} proof
 */
function show(update, proof) {
  for (const message of update.messages) {
    conversationWith(message.sender === user ? String(message.recipient) : message.sender).add(message, proof);
  }
  for (const buddy of update.buddies) {
    conversationWith(buddy.name).firstUnread = buddy.firstUnread;
  }
  buddies.update(update.buddies, proof);
  noteWhatIsSeen();
}

/** A response that could not be sealed may also have left something out. */
async function fetchAgain() {
  room.listen(false);
  followRoom();
  await updates.follow();
  if (open !== room) {
    await open?.load();
    noteWhatIsSeen();
  }
}

/** @param {string} buddy */
function conversationWith(buddy) {
  const conversation = conversations.get(buddy) ?? new Conversation(user, buddy, { edit, fetchAgain });
  conversations.set(buddy, conversation);
  return conversation;
}

/** Opens the conversation that the address names, so that Back and a reload work. */
async function route() {
  const name = location.hash.slice(1).toLowerCase();
  const previous = open;
  const next = (open = conversations.get(name));
  history.replaceState(null, '', `#${next?.name ?? ''}`);
  if (name && !next) {
    notify('address', name === user ? 'That is your own name.' : 'Nobody on your buddy list has that name.');
  } else {
    dismiss('address');
  }
  byId('chat', HTMLElement).hidden = !next;
  byId('no-chat', HTMLElement).hidden = Boolean(next);
  buddies.select(next?.name);
  followRoom();
  if (!next) {
    thread.replaceChildren();
    return previous === room ? roomLink.focus() : buddies.focus(previous?.name);
  }

  byId('chat-title', HTMLElement).textContent = next.title;
  thread.replaceChildren(next.node);
  refreshTimes();
  text.value = draft(next).read();
  text.focus();
  isOpening = true;
  next.scrollToUnread();
  next.outbox.withdrawNotice();
  if (next !== room) {
    await next.load();
  }
  if (open === next) {
    isOpening = false;
    next.scrollToUnread();
    noteWhatIsSeen();
  }
}

function followRoom() {
  roomLink.ariaCurrent = open === room ? 'page' : null;
  room.status.hidden = open !== room;
  room.listen(open === room && !document.hidden);
}

function noteWhatIsSeen() {
  open?.outbox.withdrawNotice();
  if (!document.hidden && !isOpening) {
    open?.noteWhatIsSeen();
  }
}

/** @param {Conversation} conversation */
function draft(conversation) {
  return saved(user, `draft ${conversation.name}`, /** @type {string} */ (''));
}

/** @param {string} value */
function setText(value) {
  text.value = value;
  if (open) {
    draft(open).write(value);
  }
}

/** @param {string} unsent */
function edit(unsent) {
  setText(text.value ? `${text.value}\n${unsent}` : unsent);
  text.focus();
}

/** @param {Event} event */
function send(event) {
  event.preventDefault();
  const words = text.value.trim();
  if (!open || !words) {
    return;
  }
  if (words.length > MAX_TEXT) {
    return notify('form', `A message has at most ${MAX_TEXT} characters, and this one has ${words.length}.`);
  }
  dismiss('form');
  open.outbox.add(words);
  setText('');
  scrollToEnd();
}

/** @param {Event} event */
async function addBuddy(event) {
  event.preventDefault();
  try {
    const { data } = await api('buddies', { body: { name: buddyName.value } });
    dismiss('form');
    buddyName.value = '';
    location.hash = conversationWith(data.name).name;
  } catch (error) {
    notify('form', explain(error));
  }
}

async function removeBuddy() {
  try {
    await api(`buddies/${open?.name}`, { method: 'DELETE' });
    location.hash = '';
  } catch (error) {
    notify('form', explain(error));
  }
}

compose.addEventListener('submit', send);
text.addEventListener('input', () => open && draft(open).write(text.value));
text.addEventListener('keydown', (event) => {
  if (event.key === 'Enter' && !event.shiftKey && !event.isComposing) {
    send(event);
  }
});
byId('add-buddy', HTMLFormElement).addEventListener('submit', addBuddy);
byId('remove-buddy', HTMLElement).addEventListener('click', removeBuddy);
byId('chat-title', HTMLElement).after(room.status);
thread.addEventListener('scroll', noteWhatIsSeen);
new ResizeObserver(noteWhatIsSeen).observe(thread);
document.addEventListener('visibilitychange', noteWhatIsSeen);
document.addEventListener('visibilitychange', followRoom);

await updates.follow();
events.addEventListener('recovered', fetchAgain);
addEventListener('hashchange', route);
await route();
conversations.forEach((conversation) => conversation.outbox.pointOutFailure());
