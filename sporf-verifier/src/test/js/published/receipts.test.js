import assert from 'node:assert/strict';
import { test } from 'node:test';
import { verifyReceipt } from '../../../main/js/sporf.js';
import { newKey } from '../client/host.js';
import { vector } from '../vectors.js';
import { handover, idOf, pem, signedPolicy } from './signing.js';

const [ada, eve] = [newKey(), newKey()];
const policy = JSON.parse(vector('policy'));
const receipt = JSON.parse(vector('receipts/post-with-location'));
const now = receipt.seal.epoch.time.unixMillis;
const pin = { publisher: pem(ada) };

test('the newest policy may be at a URL, and one that cannot be had is no verdict', async (t) => {
  const own = { ...receipt, policy: signedPolicy(policy, [ada], { now }) };
  const newest = (key) => async () => Response.json(signedPolicy({ ...policy, machines: [] }, [key], { sequence: 2 }));
  const fetch = t.mock.method(globalThis, 'fetch', newest(ada)).mock;
  assert.equal((await verifyReceipt(own, 'https://static.example/policy.json', pin)).verdict, 'sealed');
  assert.equal(fetch.callCount(), 1);

  fetch.mockImplementation(newest(eve));
  await assert.rejects(verifyReceipt(own, 'https://static.example/policy.json', pin), /PolicyError.*wrong-publisher/);
  fetch.mockImplementation(async () => new Response('', { status: 404 }));
  await assert.rejects(verifyReceipt(own, 'https://static.example/policy.json', pin), /PolicyError.*404/);
});

test("without a publisher, a receipt's own policy counts for nothing", async () => {
  const own = { ...receipt, policy: signedPolicy(policy, [eve], { now }) };
  assert.equal((await verifyReceipt(own, { ...policy, machines: [] })).reason, 'unknown-machine');
});

test('a revoked key cannot hand over to a thief for an earlier sequence', async () => {
  const bob = newKey();
  const newest = (revoked) =>
    signedPolicy({ version: 2, machines: [], baselines: {}, revoked }, [bob], { sequence: 9, handovers: [handover(9, [ada], [bob])] });
  const forged = { ...receipt, policy: signedPolicy(policy, [eve], { now, sequence: 2, handovers: [handover(2, [ada], [eve])] }) };
  assert.equal((await verifyReceipt(forged, newest([]), pin)).verdict, 'sealed');
  assert.equal((await verifyReceipt(forged, newest([{ key: idOf(ada), name: 'ada' }]), pin)).reason, 'wrong-publisher');
});
