import assert from 'node:assert/strict';
import { test } from 'node:test';
import { nameOf, readSealAnswer } from '../../main/js/proof/dense-seal.js';
import { includes, pathsOf } from '../../main/js/proof/merkle.js';
import { readEpoch, readInclusion } from '../../main/js/proof/proofs.js';
import { readDocument } from '../../main/js/wire/json.js';
import { hash, join, u64 } from './client/host.js';
import { multiProofOf, rootOf } from './client/site.js';
import { vector } from './vectors.js';

const vectors = JSON.parse(vector('seals'));
const epochs = vectors.epochs.map(({ epoch }) => readEpoch(readDocument(epoch)));
const bytes = (...parts) => new Uint8Array(join(...parts));
const treeOf = (size) => Array.from({ length: size }, (_, index) => hash(u64(index)));

function seeded(seed) {
  return (bound) => (seed = (seed * 48271) % 0x7fffffff) % bound;
}

function provedBy(tree, leaves, hashes) {
  const head = { size: tree.length, root: rootOf(tree) };
  const paths = pathsOf(tree.length, leaves, bytes(...hashes));
  return paths.filter((path) => includes(head, path, tree[path.index])).map(({ index }) => index);
}

for (const [name, { held, leaves, answer, epoch, paths }] of Object.entries(vectors.cases)) {
  test(name, () => {
    const read = () => readSealAnswer(bytes(Buffer.from(answer, 'base64')), leaves, epochs[held]);
    if (paths) {
      assert.deepEqual(read(), { epoch: epochs[epoch], leaves: readDocument(paths).items().map(readInclusion) });
      assert.equal(nameOf(read().epoch), vectors.epochs[epoch].name);
    } else {
      assert.throws(read, { reason: 'malformed' });
    }
  });
}

test('every subset of every small tree gets its paths', () => {
  for (let size = 1; size <= 9; size++) {
    const tree = treeOf(size);
    for (let subset = 1; subset < 2 ** size; subset++) {
      const leaves = [...tree.keys()].filter((index) => (subset >> index) & 1);
      assert.deepEqual(provedBy(tree, leaves, multiProofOf(tree, leaves)), leaves);
    }
  }
});

test('leaves may repeat in any order, and every hash counts', () => {
  const random = seeded(22);
  for (let size = 2; size < 300; size += 1 + random(9)) {
    const tree = treeOf(size);
    const leaves = Array.from({ length: 1 + random(20) }, () => random(size));
    const hashes = multiProofOf(tree, leaves);
    const at = random(hashes.length);
    const spliced = (...put) => [...hashes.slice(0, at), ...put, ...hashes.slice(at + 1)];

    assert.deepEqual(provedBy(tree, leaves, hashes), [...tree.keys()].filter((index) => leaves.includes(index)));
    assert.ok(provedBy(tree, leaves, spliced(hash())).every((index) => tree[index] === hashes[at]));
    assert.throws(() => provedBy(tree, leaves, spliced()), /too few/);
    assert.throws(() => provedBy(tree, leaves, spliced(hashes[at], hash())), /too many/);
  }
});

test('the tree must hold the leaves, and may be of any size', () => {
  const [most, hashes] = [2 ** 53, new Uint8Array(2 * 53 * 32)];
  assert.deepEqual(pathsOf(most, [0, most - 1], hashes).map(({ path }) => path.length), [53, 53]);
  assert.throws(() => pathsOf(most, [0, most], hashes), /does not hold/);
  assert.throws(() => pathsOf(most, [], hashes), /does not hold/);
});

test('a damaged answer is malformed, or gives paths for the leaves asked for', () => {
  const { held, leaves, answer } = vectors.cases['new-measurement'];
  const good = Buffer.from(answer, 'base64');
  const random = seeded(22);
  for (let i = 0; i < 1000; i++) {
    const damaged = bytes(good, good).subarray(0, i % 4 === 0 ? 1 + random(2 * good.length) : good.length);
    damaged[random(i % 3 === 0 ? 16 : damaged.length)] = random(256);
    try {
      assert.deepEqual(readSealAnswer(damaged, leaves, epochs[held]).leaves.map(({ index }) => index), [2, 3, 9, 10]);
    } catch (failure) {
      assert.equal(failure.reason, 'malformed', failure);
    }
  }
});
