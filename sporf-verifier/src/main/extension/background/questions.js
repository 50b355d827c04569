// What the extension's own pages ask of it. A refusal reaches them as an error with its message.

import { parsePolicy } from '../../js/policy/policy.js';
import { writeReceipt } from './receipt.js';

/**
 * @import { Site } from './site.js'
 * @import { Setting, Sites } from './sites.js'
 * @import { Tabs } from './tabs.js'
 * @typedef {ReturnType<typeof answersOf>} Answers
 */

/**
 * @param {{ name: keyof Answers, parameters: unknown[] }} question
 * @param {Sites} sites
 * @param {Tabs} tabs
 */
export async function answer({ name, parameters }, sites, tabs) {
  await sites.loaded;
  return Reflect.apply(answersOf(sites, tabs)[name], undefined, parameters);
}

/**
 * @param {Sites} sites
 * @param {Tabs} tabs
 */
function answersOf(sites, tabs) {
  return {
    sites: () => Promise.all(sites.all().map(describe)),

    /** @type {(address: string, setting: Setting, replaceDamaged: boolean) => Promise<string>} */
    put: (address, setting, replaceDamaged) => sites.put(address, setting, replaceDamaged),

    /** @type {(origin: string, mode: Setting['mode']) => Promise<string>} */
    setMode: (origin, mode) => sites.setMode(origin, mode),

    /** @param {string} origin */
    remove: (origin) => sites.remove(origin),

    /** @param {number} tabId */
    async page(tabId) {
      const page = tabs.get(tabId);
      return page && { ...page.summary(), following: await page.site.following() };
    },

    /** @type {(tabId: number, name: string) => Promise<void>} */
    acceptSubject: async (tabId, name) => tabs.get(tabId)?.subjects.accept(name),

    /**
     * @param {number} tabId
     * @param {string} id
     */
    async receipt(tabId, id) {
      const page = tabs.get(tabId);
      const draft = page?.find(id)?.receipt();
      if (!page || !draft) {
        throw new Error('That response is no longer kept');
      }
      return writeReceipt(page.site, draft);
    },
  };
}

/** @param {Site} site */
async function describe(site) {
  const { origin, setting, exempt } = site;
  const following = await site.following();
  // A stored policy that no longer parses blocks its site, and must still be listed to be replaced.
  const policy = following ? site.verifier.policies.follower?.held?.policy : await parsePolicy(setting.policy).catch(() => {});
  const machines = policy?.machines.map(({ name, role, root }) => ({ name, role, root })) ?? [];
  const { mode, release, minRelease } = setting;
  return { origin, mode, exempt, release, minRelease, machines, following: following && { url: setting.policy, ...following } };
}
