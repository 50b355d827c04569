/** Starts the page, and shows what its address names: a label's messages, one message, or a new one. */
import { byId } from './common/dom.js';
import { keepPolling, start } from './common/shell.js';
import { composer } from './composer.js';
import { refresh, showMailbox } from './mailbox.js';
import { Outbox } from './outbox.js';
import { here, linkTo } from './place.js';
import { reader } from './reader.js';

const POLL_MILLIS = 2000;

const heading = byId('heading', HTMLElement);
const back = byId('back', HTMLAnchorElement);
const page = byId('page', HTMLElement);

const outbox = new Outbox(await start());

function show() {
  const { label, before, message, draft } = here();
  const content = message ? reader(message, draft, outbox) : draft ? composer(outbox.open(draft), outbox) : undefined;
  page.replaceChildren(content ?? '');
  page.hidden = back.hidden = !content;
  byId('mailbox', HTMLElement).hidden = !page.hidden;
  byId('status', HTMLElement).textContent = '';
  back.href = linkTo({ label, before });
  back.textContent = label;
  heading.textContent = message ? 'Message' : draft ? 'New message' : label;
  (page.querySelector('input') ?? heading).focus();
  showMailbox();
}

byId('compose', HTMLElement).addEventListener('click', () => {
  location.hash = linkTo({ label: here().label, draft: crypto.randomUUID() });
});
addEventListener('hashchange', show);
show();
await keepPolling(refresh, POLL_MILLIS);
