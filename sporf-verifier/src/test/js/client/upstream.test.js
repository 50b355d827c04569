import assert from 'node:assert/strict';
import { test } from 'node:test';
import { signedTarget } from '../../../main/js/client/upstream.js';
import { refuse, stage } from './stage.js';

const STATED = new Headers({ 'Sporf-Upstream': 'https://shop.example' });

for (const [page, requested, signed] of [
  ['http://127.0.0.1:8443', 'http://127.0.0.1:8443', 'https://shop.example'],
  ['http://shop-example.localhost:8443', 'http://shop-example.localhost:8443', 'https://shop.example'],
  ['https://bank.example', 'https://bank.example', 'https://bank.example'],
  ['http://localhost.example', 'http://localhost.example', 'http://localhost.example'],
  ['https://bank.example', 'http://127.0.0.1:8443', 'http://127.0.0.1:8443'],
]) {
  test(`a page on ${page} takes an answer from ${requested} as signed for ${signed}`, (t) => {
    Object.defineProperty(globalThis, 'origin', { value: page, configurable: true });
    t.after(() => Reflect.deleteProperty(globalThis, 'origin'));

    const authority = new URL(signed).host;
    assert.deepEqual(signedTarget(`${requested}/a?b`, STATED), { origin: signed, authority, path: '/a', query: '?b' });
  });
}

const PROXY = 'http://shop-example.localhost:9090';
const UNKNOWN_CODE = 'measurement-not-allowed';

/** What a page makes of a refusal in the proxy's form. */
async function refused(t, [status, verdict, reason, sent], { page = PROXY, api = page, mark = 'sporf-proxy' } = {}) {
  Object.defineProperty(globalThis, 'origin', { value: page, configurable: true });
  t.after(() => Reflect.deleteProperty(globalThis, 'origin'));
  t.mock.method(performance, 'getEntriesByType', () => [{ serverTiming: [{ name: mark }] }]);
  const { site, sporf } = stage(t);
  const server = sporf.server(api);
  site.on.api = refuse(status, { verdict, reason, sent, detail: 'In its words.' }, { 'Sporf-Verdict': verdict });
  const error = await sporf.fetch(`${api}/api`, { method: 'POST' }).catch((failure) => failure);
  return { error, told: [error.kind, error.verdict.reason, error.delivery, server.state] };
}

for (const [refusal, expected] of [
  [
    [409, 'refused', UNKNOWN_CODE, false],
    ['rejected', UNKNOWN_CODE, 'unsent', 'ok'],
  ],
  [
    [409, 'refused', 'expired', false],
    ['unavailable', null, 'unsent', 'ok'],
  ],
  [
    [502, 'rejected', UNKNOWN_CODE, true],
    ['rejected', UNKNOWN_CODE, 'unknown', 'rejected'],
  ],
  [
    [502, 'rejected', 'unsigned', true],
    ['rejected', 'unsigned', 'unknown', 'ok'],
  ],
  [
    [503, 'unavailable', null, false],
    ['unavailable', null, 'unsent', 'unavailable'],
  ],
  [
    [503, 'unavailable', null, undefined],
    ['unavailable', null, 'unknown', 'unavailable'],
  ],
]) {
  test(`the proxy's ${refusal} is ${expected}`, async (t) => {
    const { error, told } = await refused(t, refusal);
    assert.deepEqual([told, error.proxy, error.verdict.detail], [expected, refusal[1], 'In its words.']);
  });
}

for (const [whose, where] of Object.entries({
  'a page that did not come through it': { mark: 'db' },
  'a site that is not on loopback': { page: 'https://shop.example' },
  'another origin than the page': { api: 'http://localhost:9091' },
})) {
  test(`nobody speaks for the proxy to ${whose}`, async (t) => {
    const { error, told } = await refused(t, [409, 'refused', UNKNOWN_CODE, false], where);
    assert.deepEqual([told, error.proxy], [['rejected', 'unsigned', 'unknown', 'ok'], undefined]);
  });
}
