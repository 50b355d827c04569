import assert from 'node:assert/strict';
import { createECDH, createHash } from 'node:crypto';
import { test } from 'node:test';
import { P256, P384, readPoint } from '../../main/js/arithmetic/curve.js';
import { modPow } from '../../main/js/arithmetic/modular.js';
import { toBigInt } from '../../main/js/arithmetic/numbers.js';
import { LogReader } from '../../main/js/measurement/log-reader.js';
import { ReplayedLog } from '../../main/js/measurement/replayed-log.js';
import { parsePolicy } from '../../main/js/policy/policy.js';
import { verifies } from '../../main/js/signer/ecdsa.js';
import { vector } from './vectors.js';

const bytes = (number, width) => Buffer.from(number.toString(16).padStart(2 * width, '0'), 'hex');

function der(...numbers) {
  const integers = numbers.flatMap((number) => {
    const digits = bytes(number, Math.floor(number.toString(2).length / 8) + 1);
    return [2, digits.length, ...digits];
  });
  return Uint8Array.from([0x30, integers.length, ...integers]);
}

for (const [name, curve] of Object.entries({ prime256v1: P256, secp384r1: P384 })) {
  const { n, width } = curve;
  const digest = createHash('sha256').update(name).digest();

  // Node does the curve's arithmetic.
  function times(scalar) {
    const ecdh = createECDH(name);
    ecdh.setPrivateKey(bytes(scalar, width));
    return readPoint(curve, ecdh.getPublicKey());
  }

  function sign(secret, nonce) {
    const r = times(nonce)[0] % n;
    return [r, (modPow(nonce, n - 2n, n) * (toBigInt(digest) + r * secret)) % n];
  }

  test(`${name}: keys that make an addition a doubling, or infinity`, () => {
    for (const secret of [1n, 2n, n - 1n, n - 2n]) {
      assert.ok(verifies(curve, times(secret), digest, der(...sign(secret, 12345n))), `${secret}`);
      assert.ok(!verifies(curve, times(secret), digest, der(...sign(3n, 12345n))), `${secret}`);
    }
  });

  test(`${name}: r and s count only from 1 to n - 1, and only in DER`, () => {
    const [r, s] = sign(7n, 12345n);
    const good = der(r, s);
    const padded = Uint8Array.from([0x30, good[1] + 1, 2, good[3] + 1, 0, ...good.subarray(4)]);
    assert.ok(verifies(curve, times(7n), digest, good));
    for (const signature of [der(r + n, s), der(r, s + n), der(0n, s), der(r, 0n), der(r), padded]) {
      assert.ok(!verifies(curve, times(7n), digest, signature));
    }
  });
}

async function signedLog() {
  const { machines } = await parsePolicy(vector('baselines/policy'));
  const { measurements } = JSON.parse(vector('baselines/receipts/linux-6.1'));
  const logs = Object.values(measurements).map(({ ima }) => Buffer.from(ima, 'base64'));
  const baseline = machines.find(({ name }) => name === 'linux-6.1').baseline.logs.get('ima');
  return { baseline, log: logs.find((log) => log.includes('signed-ec')) };
}

test('timers run while signatures are checked', async (t) => {
  const { baseline, log } = await signedLog();
  let turns = 0;
  const timer = setInterval(() => turns++, 0);
  t.after(() => clearInterval(timer));

  const replayed = await new ReplayedLog(baseline).plus(Buffer.concat(Array(60).fill(log)), Infinity);

  assert.equal(replayed.firstRefused(replayed.count), undefined);
  assert.ok(turns > 1);
});

test('an entry whose digest is listed does not pay for its signature', async () => {
  const { baseline, log } = await signedLog();
  const entry = Object.defineProperty(new LogReader(log).next(), 'thirdField', { get: assert.fail });

  assert.ok(baseline.allows(entry));
});
