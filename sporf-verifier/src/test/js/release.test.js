import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ReplayedLog } from '../../main/js/measurement/replayed-log.js';
import { readBaseline } from '../../main/js/policy/baseline.js';
import { createSporf, verifyReceipt } from '../../main/js/sporf.js';
import { compareVersions } from '../../main/js/verifier/demand.js';
import { matchRelease } from '../../main/js/verifier/release-match.js';
import { readDocument } from '../../main/js/wire/json.js';
import { hash, join } from './client/host.js';
import { Site } from './client/site.js';
import { API } from './client/stage.js';
import { subscribed } from './stream/feed.js';
import { vector } from './vectors.js';

const { baselines, cases, series, notVersions } = JSON.parse(
  vector('releases').replace(/"#(\w+)"/g, (_, text) => `"sha256:${hash(text).toString('hex')}"`),
);

const field = (bytes) => join(new Uint8Array(Uint32Array.of(Buffer.from(bytes).length).buffer), bytes);

function entry(word) {
  const [name, text] = word.replace('!', '').split('#');
  const data = join(field(join('sha256:\0', hash(text))), field(`${name}\0`));
  return join([10, 0, 0, 0], Buffer.alloc(20, word.startsWith('!') ? 0 : 1), field('ima-ng'), field(data));
}

// An entry at a time, with every other release's entries after the count, where they must make no difference.
for (const vector of cases.filter(({ detail }) => !detail || detail.includes('of release'))) {
  test(`${vector.name}: ${vector.release ?? vector.detail ?? 'no release'}`, async () => {
    const version = vector.baseline === 'version-1' ? 1 : 2;
    const { logs } = await readBaseline('shop', readDocument(baselines[vector.baseline]), version);
    const evidence = {};
    for (const [name, baseline] of logs) {
      const words = vector[name].split(' ');
      const later = cases.flatMap((other) => (other.baseline === vector.baseline ? other[name].split(' ') : []));
      let log = new ReplayedLog(baseline);
      for (const word of [...words, ...later]) {
        await log.plus(join(...later.map(entry)), Infinity); // An extension that is thrown away leaves no trace.
        log = await log.plus(entry(word), Infinity);
      }
      assert.equal(log.firstRefused(words.length), undefined);
      evidence[name] = { baseline, tally: log.releases, count: words.length, subject: `the ${name} log` };
    }

    if (vector.detail) {
      assert.throws(() => matchRelease(evidence), { reason: vector.outcome, detail: new RegExp(vector.detail) });
    } else {
      assert.equal(matchRelease(evidence)?.name, vector.release);
    }
  });
}

test('versions are ordered within their series alone', () => {
  const all = series.flatMap((ranks, line) => ranks.flatMap((names, rank) => names.map((name) => ({ line, rank, name }))));
  for (const a of all) {
    for (const b of all) {
      const expected = a.line === b.line ? Math.sign(a.rank - b.rank) : undefined;
      assert.equal(compareVersions(a.name, b.name), expected, `${a.name} and ${b.name}`);
    }
  }
  notVersions.forEach((name) => assert.equal(compareVersions(name, name), undefined, name));
});

function asRelease(site, name) {
  const policy = { ...site.policy(), version: 2 };
  const application = policy.baselines.web.application.digests;
  policy.baselines.web = { application: {}, releases: [{ name, commit: 'abc123', application }] };
  return policy;
}

for (const [name, demand, complaint] of [
  ['1.9', { release: '1.9', minRelease: '1.9-rc1' }],
  ['blue', { minRelease: 'blue' }],
  ['1.9', { release: '1.10' }, /runs release 1.9, and 1.10 is required/],
  ['1.9', { minRelease: '1.10' }, /at least 1.10 is required/],
  ['1.9', { minRelease: 'v1' }, /cannot be compared/],
]) {
  test(`release ${name} ${complaint ? 'fails' : 'meets'} ${JSON.stringify(demand)}`, async () => {
    const site = new Site();
    const fetching = createSporf({ policy: asRelease(site, name), fetch: site.fetch, ...demand }).fetch(API);

    if (complaint) {
      await assert.rejects(fetching, { message: new RegExp(`^wrong-release: .*${complaint.source}`) });
    } else {
      const { release, commit } = await (await fetching).sporf.sealed;
      assert.deepEqual([release, commit], [name, 'abc123']);
    }
  });
}

for (const [minRelease, outcome] of [['1.9', 'open'], ['1.10', 'wrong-release']]) {
  test(`a stream of release 1.9 under a demand for ${minRelease}: ${outcome}`, async (t) => {
    const { seen } = await subscribed(t, { options: (site) => ({ policy: asRelease(site, '1.9'), minRelease }) });
    assert.deepEqual(seen, [outcome]);
  });
}

test('a receipt that shows no release meets no demand', async () => {
  for (const set of [['receipts/get', 'policy'], ['static/receipts/file', 'static/policy']]) {
    for (const demand of [{ release: '1' }, { minRelease: '0' }]) {
      assert.equal((await verifyReceipt(...set.map(vector), demand)).reason, 'wrong-release');
    }
  }
});

test('a demand that names nothing throws', async () => {
  assert.throws(() => createSporf({ policy: {}, release: '' }), /name of a release/);
  await assert.rejects(verifyReceipt({}, {}, { minRelease: 1.5 }), /name of a release/);
});
