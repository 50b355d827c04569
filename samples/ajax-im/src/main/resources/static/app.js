/** Wires the messenger together: the long poll, the room, the open conversation and the forms. */
import { BuddyList } from './buddies.js';
import { api, explain } from './common/api.js';
import { byId } from './common/dom.js';
import { dismiss, notify } from './common/notices.js';
import { saved } from './common/saved.js';
import { keepPolling, persist, start } from './common/shell.js';
import { Conversation } from './conversation.js';
import { Room, ROOM } from './room.js';

const MAX_TEXT = 2000;

const user = await start();
const buddies = new BuddyList();
const text = byId('text', HTMLTextAreaElement);
const compose = byId('compose', HTMLFormElement);
const buddyName = byId('buddy-name', HTMLInputElement);
const roomLink = byId('room-link', HTMLElement);
const room = new Room(user, edit);

/** @type {Map<string, Conversation>} */
const conversations = new Map([[ROOM, room]]);
/** @type {Conversation | undefined} */
let open;
let pollQuery = '';

async function poll() {
  const { data, proof } = await api(`updates${pollQuery}`);
  pollQuery = `?after=${data.after}&listTag=${data.listTag}`;
  for (const message of data.messages) {
    conversationWith(message.sender === user ? message.recipient : message.sender).add(message, proof);
  }
  buddies.update(data.buddies, proof);
  markRead();
}

/** @param {string} buddy */
function conversationWith(buddy) {
  const conversation = conversations.get(buddy) ?? new Conversation(user, buddy, edit);
  conversations.set(buddy, conversation);
  return conversation;
}

/** Opens the conversation that the address names, so that Back and a reload work. */
async function route() {
  const name = location.hash === `#${ROOM}` ? ROOM : /^#(\w+)$/.exec(location.hash)?.[1];
  const previous = open;
  open = name ? conversationWith(name) : undefined;
  byId('chat', HTMLElement).hidden = !open;
  byId('no-chat', HTMLElement).hidden = Boolean(open);
  byId('remove-buddy', HTMLElement).hidden = open === room;
  buddies.select(name);
  followRoom();
  if (!open) {
    return previous === room ? roomLink.focus() : buddies.focus(previous?.name);
  }

  byId('chat-title', HTMLElement).textContent = open.title;
  byId('thread', HTMLElement).replaceChildren(open.node);
  text.value = draft(open).read();
  text.focus();
  await open.loadOnce();
  markRead();
}

function followRoom() {
  roomLink.ariaCurrent = open === room ? 'page' : null;
  room.status.hidden = open !== room;
  room.listen(open === room && !document.hidden);
}

function markRead() {
  if (open && !document.hidden && buddies.hasUnread(open.name)) {
    open.markRead();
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
  byId('thread', HTMLElement).scrollTop = 0;
}

/** @param {Event} event */
async function addBuddy(event) {
  event.preventDefault();
  try {
    const { data } = await api('buddies', { body: { name: buddyName.value } });
    dismiss('form');
    buddyName.value = '';
    location.hash = data.name;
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
document.addEventListener('visibilitychange', markRead);
document.addEventListener('visibilitychange', followRoom);

// The first poll fixes where live messages begin, so history that is read after it leaves no gap.
await persist(poll);
addEventListener('hashchange', route);
await Promise.all([route(), keepPolling(poll)]);
