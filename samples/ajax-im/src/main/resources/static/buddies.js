/** The buddy list, with who is online and what is unread. */
import { sporf } from './common/api.js';
import { badge } from './common/badge.js';
import { byId, element } from './common/dom.js';

/** @typedef {import('./common/api.js').Proof} Proof */
/** @typedef {{ name: string, online: boolean, unread: number, firstUnread: number }} Buddy */

export class BuddyList {
  /** @type {Map<string, { buddy: Buddy, link: HTMLAnchorElement, proof: Proof }>} */
  #rows = new Map();
  /** @type {string | undefined} */
  #selected;
  #title = document.title;

  /**
   * Redraws only what is new or could not be sealed, so that only that is highlighted.
   * @param {Buddy[]} buddies
   * @param {Proof} proof
   */
  update(buddies, proof) {
    const before = this.#rows;
    const focused = [...before.values()].find((row) => row.link === document.activeElement);
    this.#rows = new Map();
    for (const buddy of buddies) {
      const row = before.get(buddy.name);
      const same =
        row?.proof.state === 'sealed' && row.buddy.online === buddy.online && row.buddy.unread === buddy.unread;
      this.#rows.set(buddy.name, same ? row : { buddy, link: link(buddy, proof), proof });
    }
    const rows = [...this.#rows.values()];
    if (before.size > 0 && before.size === rows.length && rows.every((row) => row.proof !== proof)) {
      return;
    }

    byId('buddies', HTMLElement).replaceChildren(...rows.map((row) => element('li', {}, row.link)));
    byId('no-buddies', HTMLElement).hidden = rows.length > 0;
    byId('buddies-proof', HTMLElement).replaceChildren(badge(proof));
    const unread = buddies.reduce((sum, buddy) => sum + buddy.unread, 0);
    document.title = unread > 0 ? `(${unread}) ${this.#title}` : this.#title;
    this.select(this.#selected);
    this.focus(focused?.buddy.name);
  }

  /** @param {string | undefined} name */
  select(name) {
    this.#selected = name;
    for (const [each, row] of this.#rows) {
      row.link.ariaCurrent = each === name ? 'page' : null;
    }
    const buddy = this.#rows.get(name ?? '')?.buddy;
    showPresence(byId('chat-presence', HTMLElement), buddy);
    byId('remove-buddy', HTMLElement).hidden = !buddy;
  }

  /** @param {string | undefined} name */
  focus(name) {
    this.#rows.get(name ?? '')?.link.focus();
  }
}

/**
 * @param {Buddy} buddy
 * @param {Proof} proof
 */
function link(buddy, proof) {
  const presence = element('span', { class: 'presence live' });
  showPresence(presence, buddy);
  const node = element(
    'a',
    { href: `#${buddy.name}` },
    element('span', { class: 'avatar', 'aria-hidden': 'true' }, buddy.name.charAt(0)),
    element('span', { class: 'who' }, element('b', {}, buddy.name), presence),
  );
  if (buddy.unread > 0) {
    node.append(
      element('span', { class: 'count' }, String(buddy.unread), element('span', { class: 'unseen' }, ' unread')),
    );
  }
  sporf.mark(node, proof);
  return node;
}

/**
 * @param {HTMLElement} node
 * @param {Buddy | undefined} buddy
 */
function showPresence(node, buddy) {
  node.classList.toggle('online', Boolean(buddy?.online));
  node.hidden = !buddy;
  node.textContent = buddy?.online ? 'Online' : 'Offline';
}
