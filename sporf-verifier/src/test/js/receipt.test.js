import assert from 'node:assert/strict';
import { test } from 'node:test';
import { verifyReceipt } from '../../main/js/sporf.js';
import { vector } from './vectors.js';

const policy = vector('policy');
const receipt = vector('receipts/no-seal-yet');

for (const [name, expected] of Object.entries(JSON.parse(vector('expected')))) {
  test(`${name} is ${expected}, as text and as an object`, async () => {
    const text = vector(`receipts/${name}`);
    const verdict = await verifyReceipt(text, policy);

    assert.equal(verdict.reason ?? verdict.verdict, expected);
    assert.deepEqual(await verifyReceipt(JSON.parse(text), JSON.parse(policy)), verdict);
  });
}

test('a byte-order mark is skipped', async () => {
  assert.equal((await verifyReceipt(`\uFEFF${receipt}`, `\uFEFF${policy}`)).verdict, 'provisional');
});

test('what is no receipt is malformed, and throws nothing', async () => {
  const cycle = {};
  cycle.self = cycle;
  for (const thing of [undefined, null, 1, 1n, [], cycle, '', '{"a":"\\', '['.repeat(100_000), `${receipt} 1`]) {
    assert.equal((await verifyReceipt(thing, policy)).reason, 'malformed');
  }
});

for (const [change, complaint] of [
  [(p) => (p.version = 2), /version 2 is newer/],
  [(p) => (p.version = 0), /version: expected 1/],
  [(p) => (p.maxAge = 5), /unknown field "maxAge"/],
  [(p) => (p.maxAgeSeconds = 0), /maxAgeSeconds: expected from 1/],
  [(p) => (p.machines[0].origin = []), /machines\[0\]\.origin: unknown field/],
  [(p) => (p.machines[0].origins = ['https://*.example']), /is not an origin/],
  [(p) => (p.machines[0].origins = ['https://shop.example:0']), /port/],
  [(p) => (p.machines[0].baseline = 'constructor'), /unknown baseline "constructor"/],
  [(p) => (p.machines[0].root = 'hsm'), /unknown root "hsm"/],
  [(p) => (p.machines[0].attestationKey = 'AAAA'), /machines\[0\]\.attestationKey: .* not a DER/],
  [(p) => p.machines.push(p.machines[0]), /already listed/],
  [(p) => (p.baselines.shop.pcr = {}), /unknown field "pcr"/],
  [(p) => (p.baselines.shop.ima.require = []), /unknown field "require"/],
  [(p) => (p.baselines.shop.ima.digests.a = ['sha256:00']), /64 hex digits, not 2/],
  [(p) => (p.baselines.shop.pcrs['07'] = []), /PCR's number/],
]) {
  test(`a bad policy throws: ${complaint.source}`, async () => {
    const changed = JSON.parse(policy);
    change(changed);

    await assert.rejects(verifyReceipt(receipt, changed), { name: 'PolicyError', message: complaint });
  });
}

test('a policy may be written as people paste it', async () => {
  const pasted = JSON.parse(policy);
  const [web] = pasted.machines;
  web.attestationKey = `-----BEGIN PUBLIC KEY-----\r\n${web.attestationKey}\r\n-----END PUBLIC KEY-----\r\n`;
  web.origins = [' HTTPS://Shop.Example:443/ '];
  pasted.baselines.shop.pcrs[7] = [`0x${pasted.baselines.shop.pcrs[7][0].toUpperCase()}`];

  assert.equal((await verifyReceipt(receipt, pasted)).verdict, 'provisional');
});

test('__proto__ is a name like any other', async () => {
  assert.equal((await verifyReceipt(receipt, policy.replaceAll('"shop"', '"__proto__"'))).verdict, 'provisional');
});
