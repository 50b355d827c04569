/**
 * Ends what an origin left in the browser while nothing verified it: its service workers, what the HTTP, script,
 * style and image caches hold of it, and its open pages. Cookies and stored data stay.
 *
 * @param {string} origin
 */
export async function purge(origin) {
  const host = new URL(origin).hostname.replace(/^\[|\]$/g, '');
  const open = (await browser.tabs.query({ discarded: false })).filter(({ url }) => url?.startsWith(`${origin}/`));
  await browser.browsingData.remove({ hostnames: [host] }, { cache: true, serviceWorkers: true });
  await browser.webRequest.handlerBehaviorChanged();
  // A tab may have been closed meanwhile.
  await Promise.allSettled(open.map(({ id }) => browser.tabs.reload(Number(id), { bypassCache: true })));
}
