/** Starts the page, and shows what its address names: a label's messages, one message, or a new one. */
import { byId } from './common/dom.js';
import { keepPolling, start } from './common/shell.js';
import { composer } from './composer.js';
import { refresh, showMailbox } from './mailbox.js';
import { Outbox } from './outbox.js';
import { here, linkTo, say } from './place.js';
import { reader } from './reader.js';
import { nameOf } from './text.js';

const POLL_MILLIS = 2000;

const heading = byId('heading', HTMLElement);
const back = byId('back', HTMLAnchorElement);
const page = byId('page', HTMLElement);

const outbox = new Outbox(await start());

/** @type {string | undefined} the id of the message that is open */
let opened;

function show() {
  const { label, before, draft: draftId, ...place } = here();
  const draft = draftId ? outbox.open(draftId) : undefined;
  // A reply opens only under its message, whose seal it must wait for.
  const message = draft?.replyTo?.toString() ?? place.message;
  const content = message ? reader(message, draftId, outbox) : draft && composer(draft, outbox);
  page.replaceChildren(content ?? '');
  page.scrollTop = 0;
  page.hidden = back.hidden = !content;
  say('');
  back.href = linkTo({ label, before });
  back.textContent = nameOf(label);
  heading.textContent = message ? 'Message' : draft ? 'New message' : nameOf(label);
  showMailbox();
  /** @type {HTMLElement | null} */
  const next = content ? page.querySelector('input') : document.querySelector(`[data-id="${opened}"] a`);
  (next ?? heading).focus({ preventScroll: true });
  opened = message;
}

byId('compose', HTMLElement).addEventListener('click', () => {
  location.hash = linkTo({ label: here().label, draft: crypto.randomUUID() });
});
addEventListener('hashchange', show);
show();
await keepPolling(refresh, POLL_MILLIS);
