/**
 * Keeps signed policies across restarts, beside the sites' settings. Removing a site forgets none, since a sequence
 * belongs to its publishers.
 *
 * @type {import('../../js/published/memory.js').Memory}
 */
export const MEMORY = {
  read: async (name) => (await browser.storage.local.get(name))[name],
  write: (name, envelope) => browser.storage.local.set({ [name]: envelope }),
  remedy: 'Under Policies, import it again with "Replace a damaged stored policy", which accepts any sequence once',
};
