// The server's ResourceTest reads the same table.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { isProofRequest } from '../../../main/extension/background/proof-resource.js';

const TABLE = new URL('../../../../../sporf-core/src/test/vectors/resources.json', import.meta.url);
const NOT_FOR_PAGES = ['OfOffer', 'OfActivation', 'Misspelt', 'Unknown'];
const SIGNED_POLICY = { path: 'policy', resource: 'the signed policy' };

for (const { path, resource } of [...JSON.parse(readFileSync(TABLE, 'utf8')), SIGNED_POLICY]) {
  test(`"${path}" is ${resource}`, () => {
    const request = { type: 'xmlhttprequest', method: 'GET', url: `https://shop.example/app/sporf/v1/${path}?a=b` };

    assert.equal(isProofRequest(request), !NOT_FOR_PAGES.includes(resource));
    assert.equal(isProofRequest({ ...request, type: 'script' }), false);
    assert.equal(isProofRequest({ ...request, method: 'POST' }), false);
  });
}
