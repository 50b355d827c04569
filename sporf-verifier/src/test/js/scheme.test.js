import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { PAPER_GROUP } from '../../main/js/scheme/groups.js';
import { readVerificationKey } from '../../main/js/scheme/scheme.js';

const FILE = new URL('../../../../sporf-core/src/test/vectors/schemes.json', import.meta.url);
const vectors = JSON.parse(readFileSync(FILE, 'utf8'));
const signed = Buffer.from(vectors.document, 'hex');

function check(alg, { verificationKey, signature }, document = signed) {
  readVerificationKey(alg, verificationKey)(document, signature);
}

function splice(bytes, { at, remove, insert }) {
  return Buffer.concat([bytes.subarray(0, at), Buffer.from(insert, 'base64'), bytes.subarray(at + remove)]);
}

for (const { alg, verificationKey, signature, faults } of vectors.signatures) {
  const good = { verificationKey: Buffer.from(verificationKey, 'base64'), signature: Buffer.from(signature, 'base64') };

  test(`${alg} verifies its document and no other`, () => {
    check(alg, good);
    assert.throws(() => check(alg, good, Buffer.alloc(32)), { detail: 'pi does not open the commitment' });
  });

  for (const fault of faults) {
    test(`${alg}: ${fault.problem}`, () => {
      const faulty = { ...good, [fault.in]: splice(good[fault.in], fault) };
      assert.throws(() => check(alg, faulty), { reason: 'bad-signature', detail: fault.problem });
    });
  }
}

test('the paper profile has the published group', () => {
  const { n, G } = vectors.paperGroup;
  assert.deepEqual([PAPER_GROUP.order, ...PAPER_GROUP.generator], [BigInt(`0x${n}`), BigInt(`0x${G}`)]);
});

test('no other name is taken for one of the ten', () => {
  for (const alg of ['ecdsa-p256-sha256', 'ghr', 'ghr-dl-512', 'ghr-constructor', 'GHR-DL', 'ghr-dl\n']) {
    assert.equal(readVerificationKey(alg, new Uint8Array(0)), undefined, alg);
  }
});
