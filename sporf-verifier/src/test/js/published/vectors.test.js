import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readPin } from '../../../main/js/published/publishers.js';
import { openPolicy } from '../../../main/js/published/signed-policy.js';
import { verifyReceipt } from '../../../main/js/sporf.js';
import { vector } from '../vectors.js';

for (const { name, pin, now, offers } of JSON.parse(vector('envelopes/offers'))) {
  test(name, async () => {
    const publishers = await readPin({ publisher: pin.keys, threshold: pin.threshold });
    let held;
    const take = async (envelope) => {
      const offered = await openPolicy(JSON.stringify(envelope), publishers);
      const isNew = !held || offered.supersedes(held);
      held = isNew ? offered : held;
      return held.hasExpired(1000 * now) ? 'policy-expired' : isNew ? 'adopted' : 'unchanged';
    };
    for (const { envelope, outcome } of offers) {
      assert.equal(await take(envelope).catch((refusal) => refusal.reason ?? refusal), outcome);
    }
  });
}

const { now, receipts, cases } = JSON.parse(vector('envelopes/receipts'));
for (const [name, { expected, receipt, policy, publishers, threshold, newest }] of Object.entries(cases)) {
  test(`the receipt ${name} is ${expected}`, async () => {
    const options = { publisher: publishers, threshold, now: 1000 * now, until: 'provisional' };
    const verdict = await verifyReceipt({ ...JSON.parse(receipts[receipt]), policy }, newest ?? null, options);
    assert.equal(verdict.reason ?? verdict.verdict, expected);
  });
}
