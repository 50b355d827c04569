// Holds the arithmetic that is our own to Node's, which is WebCrypto's. EcdsaEdgesTest has the edges that need a chosen digest.

import assert from 'node:assert/strict';
import * as node from 'node:crypto';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { P256, P384, readPoint, sumOfProducts, toAffine } from '../../main/js/arithmetic/curve.js';
import { modInverse, modPow } from '../../main/js/arithmetic/modular.js';
import { toBigInt, toBytes } from '../../main/js/arithmetic/numbers.js';
import * as webCrypto from '../../main/js/quote/p256.js';
import { P256_GROUP, PAPER_GROUP } from '../../main/js/scheme/groups.js';
import { verifies } from '../../main/js/signer/ecdsa.js';
import { parseSignerKey } from '../../main/js/signer/signer-key.js';
import { sha256, sha256Into } from '../../main/js/wire/sha256.js';

const SCHEMES = readFileSync(new URL('../../../../sporf-core/src/test/vectors/schemes.json', import.meta.url), 'utf8');

const hex = (text) => Buffer.from(text, 'hex');
const bytes = (number, width) => hex(number.toString(16).padStart(2 * width, '0'));
const hash = (message, name = 'sha256') => node.createHash(name).update(message).digest();

function seeded(seed) {
  let draws = 0;
  const some = (length) => node.createHash('shake128', { outputLength: length }).update(`${seed} ${draws++}`).digest();
  const below = (bound) => BigInt(`0x${some(400).toString('hex')}`) % bound;
  const index = (length) => Number(below(BigInt(length)));
  return { some, below, index, of: (...choices) => choices[index(choices.length)] };
}

function times(name, { width }, scalar) {
  const ecdh = node.createECDH(name);
  ecdh.setPrivateKey(bytes(scalar, width));
  return ecdh.getPublicKey();
}

const coordinates = (point, { width }) => [point.subarray(1, 1 + width), point.subarray(1 + width)].map(toBigInt);

function der(...numbers) {
  const integers = numbers.flatMap((number) => {
    const digits = bytes(number, Math.floor(number.toString(2).length / 8) + 1);
    return [2, digits.length, ...digits];
  });
  return Buffer.from([0x30, integers.length, ...integers]);
}

/** With the same digest, under a key that is solved for. */
function signP256(message, u1, k) {
  const { n } = P256;
  const r = coordinates(times('prime256v1', P256, k || 1n), P256)[0] % n;
  const s = (toBigInt(hash(message)) * modInverse(u1, n)) % n;
  return { r, s, key: times('prime256v1', P256, ((k + n - u1) * s * modInverse(r, n)) % n) };
}

for (const [name, curve] of Object.entries({ prime256v1: P256, secp384r1: P384 })) {
  const { n, p, width } = curve;

  test(`${name}: a sum of products is Node's, through doublings and infinity`, () => {
    const random = seeded(name);
    const sum = (logs, scalars) => {
      const points = logs.map((log) => readPoint(curve, times(name, curve, log)));
      const log = logs.reduce((total, each, i) => total + each * scalars[i], 0n) % n;
      const expected = log === 0n ? undefined : coordinates(times(name, curve, log), curve);
      assert.deepEqual(toAffine(curve, sumOfProducts(curve, points, scalars)), expected, `${logs} by ${scalars}`);
    };
    for (let round = 0; round < 25; round++) {
      const [d, k] = [random.below(n), random.below(n)];
      const logs = Array.from({ length: 1 + random.index(3) }, () => random.of(1n, 2n, n - 1n, d, n - d));
      sum(logs, logs.map(() => random.of(0n, 1n, 2n, n - 1n, n, n + 1n, n + 2n, k, n - k)));
    }
    for (const scalar of [0n, n, n + 2n]) {
      sum([1n], [scalar]);
    }
  });

  test(`${name}: a key is an uncompressed point on the curve, with coordinates below p`, () => {
    const point = (x, y, form = 4) => Buffer.concat([Buffer.of(form), bytes(x, width), bytes(y, width)]);
    const [x, y] = curve.g;
    const rootOfB = modPow(curve.b, (p + 1n) / 4n, p);
    assert.ok(readPoint(curve, point(0n, rootOfB)));
    const padded = Buffer.concat([hex('04'), bytes(x, width), bytes(y, width + 1)]);
    for (const bad of [point(p, rootOfB), point(x, y + 1n), point(0n, 0n), point(x, y, 7), padded, hex('00')]) {
      assert.equal(readPoint(curve, bad), undefined);
    }
  });

  test(`${name}: a digest of any length is cut as Node cuts it`, () => {
    const { publicKey, privateKey } = node.generateKeyPairSync('ec', { namedCurve: name });
    const key = parseSignerKey(publicKey.export({ type: 'spki', format: 'der' }));
    for (const algorithm of ['sha256', 'sha384', 'sha512']) {
      assert.ok(key({ digest: hash(name, algorithm), value: node.sign(algorithm, Buffer.from(name), privateKey) }));
    }
  });
}

test('twice a point with a small x, whose X comes out negative, is what Node makes it', () => {
  const point = node.ECDH.convertKey(Buffer.concat([hex('02'), bytes(5n, 32)]), 'prime256v1');
  const ecdh = node.createECDH('prime256v1');
  ecdh.setPrivateKey(bytes(2n, 32));
  const twice = sumOfProducts(P256, [readPoint(P256, point)], [2n]);

  assert.ok(twice[0] < 0n);
  assert.equal(toAffine(P256, twice)[0], toBigInt(ecdh.computeSecret(point)));
});

test('a y that is not below p is refused, by WebCrypto too', async () => {
  const x = 0xd7325d7646cd60d80a92738ceb345f844cffaf35841022cab176f692de8de1d7n;
  for (const y of [5n, 5n + P256.p, 6n]) {
    const point = Buffer.concat([hex('04'), bytes(x, 32), bytes(y, 32)]);
    assert.equal(readPoint(P256, point) !== undefined, y === 5n);
    assert.equal((await webCrypto.importPoint(point)) !== undefined, y === 5n);
  }
});

test("ECDSA gives WebCrypto's verdict where the two terms are equal or opposite, and at the ends of r and s", async () => {
  const { n } = P256;
  const random = seeded('ecdsa');
  const message = random.some(40);
  const u1 = random.below(n);
  for (const k of [random.below(n), (2n * u1) % n, 0n]) {
    const { r, s, key } = signP256(message, u1, k);
    const ends = [0n, 1n, n - 1n, n].flatMap((end) => [[end, s], [r, end], [end, end]]);
    for (const pair of [[r, s], [r, n - s], ...ends]) {
      const raw = Buffer.concat(pair.map((half) => bytes(half, 32)));
      const expected = await webCrypto.verifies(await webCrypto.importPoint(key), message, raw);
      assert.equal(expected, k !== 0n && !ends.includes(pair));
      assert.equal(verifies(P256, readPoint(P256, key), hash(message), der(...pair)), expected);
    }
  }
});

test('a signature is read from DER as strictly as Node reads it', () => {
  const random = seeded('der');
  const message = random.some(40);
  const signatures = Array.from({ length: 20 }, () => signP256(message, random.below(P256.n), random.below(P256.n)));
  const { r, s, key } = signatures.find((signed) => signed.r >> 255n && !(signed.s >> 255n));
  const spki = Buffer.concat([hex('3059301306072a8648ce3d020106082a8648ce3d030107034200'), key]);
  const publicKey = node.createPublicKey({ key: spki, format: 'der', type: 'spki' });
  const good = der(r, s);
  const body = good.subarray(2).toString('hex');
  const sequence = (content) => Buffer.concat([Buffer.of(0x30, content.length / 2), hex(content)]);
  const [R, S] = [r, s].map((half) => bytes(half, 32).toString('hex'));
  const forms = [
    good,
    sequence(`0220${R}0220${S}`), // Negative.
    sequence(`022100${R}022100${S}`), // Padded.
    sequence(`02812100${R}0220${S}`), // Lengths in longer forms.
    sequence(`0282002100${R}0220${S}`),
    sequence(`022100${R}0221${S}`), // Past the end.
    sequence(`${body}020101`),
    sequence(`022100${R}`),
    sequence(`02000220${S}`),
    hex(`3080${body}0000`),
    hex(`${good.toString('hex')}0500`),
    ...[0, 1, 2, 3, 4, 37, 38].flatMap((at) =>
      [1, 0x20, 0x80, 1 + random.index(255)].map((change) => good.map((byte, i) => (i === at ? byte ^ change : byte))),
    ),
    ...Array.from(good, (_, length) => good.subarray(0, length)),
  ];
  for (const value of forms) {
    const expected = node.verify('sha256', message, publicKey, value);
    assert.equal(expected, value === good);
    assert.equal(parseSignerKey(spki)({ digest: hash(message), value }), expected, value.toString('hex'));
  }
});

test("RSA gives Node's verdict on each fault of the padding, and at the ends of the range", () => {
  // With a bit to spare in its top byte, so that a signature plus the modulus is no longer.
  const { publicKey, privateKey } = node.generateKeyPairSync('rsa', { modulusLength: 2052 });
  const modulus = toBigInt(Buffer.from(publicKey.export({ format: 'jwk' }).n, 'base64url'));
  const key = parseSignerKey(publicKey.export({ type: 'spki', format: 'der' }));
  const random = seeded('rsa');
  const message = random.some(40);
  const good = node.sign('sha256', message, privateKey);
  const padding = node.constants.RSA_NO_PADDING;
  const block = node.publicDecrypt({ key: publicKey, padding }, good);
  const misPadded = [0, 1, 2, 204, 205, 206, 224, 256, ...Array.from({ length: 8 }, () => random.index(257))].map((at) =>
    node.privateEncrypt({ key: privateKey, padding }, block.map((byte, i) => (i === at ? byte ^ 1 : byte))),
  );
  const ends = [0n, 1n, modulus - 1n, modulus, toBigInt(good) + modulus].map((value) => bytes(value, 257));
  for (const value of [good, ...misPadded, ...ends, Buffer.concat([hex('00'), good]), hex('')]) {
    const expected = node.verify('sha256', message, publicKey, value);
    assert.equal(expected, value === good);
    assert.equal(key({ digestInfo: block.subarray(206, 225).toString('hex'), digest: hash(message), value }), expected);
  }
});

test("a power is Node's, and an inverse is one just when there is one", () => {
  const random = seeded('numbers');
  const base64 = (number, width) => bytes(number, width).toString('base64url');
  for (let round = 0; round < 30; round++) {
    const modulus = 3n * (random.below(1n << 1020n) | (1n << 1020n) | 1n);
    const base = random.of(0n, 1n, modulus - 1n, random.below(modulus), random.below(modulus));
    const exponent = random.of(3n, 65537n, random.below(1n << 256n) | 1n);
    const key = node.createPublicKey({ key: { kty: 'RSA', n: base64(modulus, 128), e: base64(exponent, 32) }, format: 'jwk' });
    const power = node.publicEncrypt({ key, padding: node.constants.RSA_NO_PADDING }, bytes(base, 128));

    assert.deepEqual(Buffer.from(toBytes(modPow(base, exponent, modulus), 128)), power);
    assert.equal(modPow(base, 0n, modulus), 1n);
    assert.equal(modInverse(3n * base, modulus), undefined);
    const unit = random.of(1n, P256.n - 1n, P256.n + 1n, random.below(P256.n));
    assert.equal(modInverse(unit, P256.n), modPow(unit, P256.n - 2n, P256.n));
  }
});

test("the schemes' groups take only the right sum, and never the identity", () => {
  const random = seeded('groups');
  const [G] = PAPER_GROUP.generator;
  const prime = toBigInt(hex(JSON.parse(SCHEMES).paperGroup.P));
  const rsa = (log) => ({ kty: 'RSA', n: bytes(prime, 128).toString('base64url'), e: bytes(log, 20).toString('base64url') });
  const padding = node.constants.RSA_NO_PADDING;
  for (const [group, element] of [
    [P256_GROUP, (log) => coordinates(times('prime256v1', P256, log), P256)],
    [PAPER_GROUP, (log) => [toBigInt(node.publicEncrypt({ key: rsa(log), format: 'jwk', padding }, bytes(G, 128)))]],
  ]) {
    const n = group.order;
    for (let round = 0; round < 20; round++) {
      const [d, k] = [random.below(n), random.below(n)];
      const logs = [1n, random.of(1n, n - 1n, d), random.of(d, n - d)];
      const scalars = round === 0 ? [n, 0n, 0n] : logs.map(() => random.of(0n, 1n, n - 1n, n, k));
      const log = logs.reduce((total, each, i) => total + each * scalars[i], 0n) % n;
      for (const claimed of log === 0n ? [1n] : [log, n - log]) {
        assert.equal(group.isSum(element(claimed), logs.map(element), scalars), claimed === log);
      }
    }
  }
});

test("SHA-256 is Node's for any parts, and for any slice into any place", () => {
  const random = seeded('sha256');
  for (let round = 0; round < 200; round++) {
    const source = random.some(1 + random.index(random.of(130, 70_000)));
    const [from, to] = [random.index(source.length), random.index(source.length + 1)].sort((a, b) => a - b);
    const at = random.index(9);
    const target = Buffer.alloc(40);
    sha256Into(target, at, source, from, to);

    assert.deepEqual(target, Buffer.concat([Buffer.alloc(at), hash(source.subarray(from, to)), Buffer.alloc(8 - at)]));
    assert.deepEqual(Buffer.from(sha256(source.subarray(0, from), [], source.subarray(from))), hash(source));
  }
});
