/**
 * Where the last good envelope outlasts a client, under the name of its pin. It is verified again when it is read.
 *
 * @typedef {object} Memory
 * @property {(name: string) => Promise<string | null | undefined>} read
 * @property {(name: string, envelope: string) => Promise<void>} write
 * @property {string} [remedy] what the user can do about a damaged one. With this, there is no policy until then
 */

/** The page needs its storage for itself. */
const MAX_STORED = 512 << 10;

/**
 * A page's local storage, as far as the browser allows it. Elsewhere, nothing is remembered.
 *
 * @type {Memory}
 */
export const PAGE_MEMORY = {
  read: async (name) => withStorage((storage) => storage.getItem(name)),
  write: async (name, envelope) => {
    if (envelope.length <= MAX_STORED) {
      withStorage((storage) => storage.setItem(name, envelope));
    }
  },
};

/**
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return globalThis.document ? use(localStorage) : undefined;
  } catch {
    return undefined; // It is blocked or full.
  }
}
