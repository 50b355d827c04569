import assert from 'node:assert/strict';
import { test } from 'node:test';
import { signedTarget } from '../../../main/js/client/upstream.js';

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
