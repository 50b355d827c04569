// Nothing here may be awaited. Firefox holds requests at start-up only for the listeners of a script's first turn.

import { deleteIfEscaped } from './downloads.js';
import { Gate } from './gate.js';
import { answer } from './questions.js';
import { Sites } from './sites.js';
import { Tabs } from './tabs.js';

const sites = new Sites();
const tabs = new Tabs();
const gate = new Gate(sites, tabs);

const all = { urls: ['http://*/*', 'https://*/*', 'ws://*/*', 'wss://*/*'] };
const { webRequest, webNavigation, runtime } = browser;

webRequest.onBeforeRequest.addListener((request) => gate.depart(request), all, ['blocking', 'requestBody']);
webRequest.onBeforeSendHeaders.addListener((request) => gate.send(request), all, ['blocking', 'requestHeaders']);
webRequest.onHeadersReceived.addListener((response) => gate.receive(response), all, ['blocking', 'responseHeaders']);
webRequest.onCompleted.addListener(({ requestId }) => gate.end(requestId), all);
webRequest.onErrorOccurred.addListener(({ requestId, error }) => gate.end(requestId, error), all);

webNavigation.onCommitted.addListener(({ tabId, frameId, url }) => {
  if (frameId === 0) {
    tabs.committed(tabId, url);
  }
});
browser.downloads.onCreated.addListener(deleteIfEscaped);
browser.tabs.onRemoved.addListener((tabId) => tabs.forget(tabId));

runtime.onMessage.addListener((question) => answer(question, sites, tabs));
