import { Cache } from './cache.js';
import { within } from './waiting.js';

/** @import { Block } from './logs.js' */

const STORE = 'sporf-ima-1';
const STORED_LOGS = 8;
const STORE_TIMEOUT = 5000;

/**
 * A kernel's list outlasts a page and a server's run, and a time authority on the same host has the same one. So a
 * list that was seen before is a good guess at how the next begins. It is no more than that: the quote decides.
 */
export class EarlierLogs {
  /**
   * By machine, and by the server that gave it.
   *
   * @type {Cache<readonly Block[]>}
   */
  #latest = new Cache(2 * STORED_LOGS);

  /**
   * @param {string} machine
   * @param {string} server
   * @returns {Promise<readonly Block[]>}
   */
  async guess(machine, server) {
    const stored = () => within(STORE_TIMEOUT, String, () => load(machine)).catch(() => undefined);
    return this.#latest.get(machine) ?? (await stored()) ?? this.#latest.get(server) ?? [];
  }

  /**
   * @param {string} machine
   * @param {string} server
   * @param {readonly Block[]} blocks
   * @param {boolean} store whether later pages should have them too
   */
  remember(machine, server, blocks, store) {
    this.#latest.set(server, this.#latest.set(machine, blocks));
    if (store) {
      save(machine, blocks).catch(() => {});
    }
  }
}

/**
 * Only a site's own pages and workers store anything. An extension would mix private windows with the others.
 *
 * @returns {Promise<globalThis.Cache | undefined>}
 */
async function open() {
  return globalThis.origin?.startsWith('http') ? caches.open(STORE) : undefined;
}

/** @param {string} machine */
async function load(machine) {
  const response = await (await open())?.match(`/${STORE}/${machine}`);
  return response && [{ block: new Uint8Array(await response.arrayBuffer()), end: Infinity }];
}

/**
 * @param {string} machine
 * @param {readonly Block[]} blocks
 */
async function save(machine, blocks) {
  const store = await open();
  if (store) {
    await store.put(`/${STORE}/${machine}`, new Response(new Blob(blocks.map(({ block }) => block))));
    await Promise.all((await store.keys()).slice(0, -STORED_LOGS).map((oldest) => store.delete(oldest)));
  }
}
