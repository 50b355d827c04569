import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Host } from './host.js';
import { API, offLine, stage, watch } from './stage.js';

function withLoader(t) {
  const loader = t.mock.fn();
  const staged = stage(t, () => ({ policy: loader }));
  loader.mock.mockImplementation(async () => staged.site.policy());
  return { ...staged, loader: loader.mock };
}

test('a new machine costs one more load, however many responses meet it', async (t) => {
  const { site, sporf, loader } = withLoader(t);
  await (
    await sporf.fetch(API)
  ).sporf.sealed;
  site.clock = new Host('clock.jar');
  await Promise.all([1, 2, 3].map(async () => (await sporf.fetch(API)).sporf.sealed));
  assert.equal(loader.callCount(), 2);
});

test('a new measurement is allowed by the new policy, which trusts nothing that the old one passed', async (t) => {
  const { site, sporf, time, loader } = withLoader(t);
  await (
    await sporf.fetch(API)
  ).sporf.sealed;
  site.web.measure('release.jar');
  await (
    await sporf.fetch(API)
  ).sporf.sealed;

  await (
    await sporf.fetch(API)
  ).sporf.sealed;
  await time.pass(2000);
  site.web.measure('next.jar');
  const stricter = site.policy();
  delete stricter.baselines.web.application.digests['shop.jar'];
  loader.mockImplementation(async () => stricter);
  await assert.rejects((await sporf.fetch(API)).sporf.sealed, /shop\.jar/);
  const next = watch(sporf.fetch(API));
  await time.pass(2000);
  assert.match(next.error.message, /shop\.jar/);
});

test('what the policy still does not allow is rejected, and the loader is not flooded', async (t) => {
  const { site, sporf, time, loader } = withLoader(t);
  const policy = site.policy();
  loader.mockImplementation(async () => policy);
  site.web.measure('unknown.jar');
  const outcomes = [];
  for (let count = 0; count < 20; count++) {
    outcomes.push(watch(sporf.fetch(API)));
    await time.pass(100);
  }
  await time.pass(2000);
  outcomes.forEach(({ error }) => assert.equal(error.verdict.reason, 'measurement-not-allowed'));
  assert.ok(loader.callCount() <= 4);
});

test('another rejection does not ask the loader', async (t) => {
  const { sporf, loader } = withLoader(t);
  await assert.rejects(sporf.fetch(API, { subject: 'ada' }), /wrong-subject/);
  assert.equal(loader.callCount(), 1);
});

test('when the loader fails later, the rejection stands and says so', async (t) => {
  const { site, sporf, loader } = withLoader(t);
  await (
    await sporf.fetch(API)
  ).sporf.sealed;
  loader.mockImplementation(offLine);
  site.web.measure('release.jar');
  await assert.rejects((await sporf.fetch(API)).sporf.sealed, { kind: 'rejected', message: /Failed to fetch/ });
});

test('without a policy nothing is sent, and the next request asks again', async (t) => {
  const { site, sporf, loader } = withLoader(t);
  loader.mockImplementationOnce(offLine);
  await assert.rejects(sporf.fetch(API), { kind: 'policy', sent: false });
  assert.deepEqual(site.asked('api'), []);
  assert.equal((await sporf.fetch(API)).status, 200);
});

test('a policy that does not parse is named as the cause', async (t) => {
  const { sporf } = stage(t, (site) => ({ policy: { ...site.policy(), maxAge: 5 } }));
  await assert.rejects(sporf.fetch(API), { kind: 'policy', sent: false, message: /maxAge/ });
});

test('a loader that never answers is given up', async (t) => {
  const { sporf, time } = stage(t, () => ({ policy: () => new Promise(() => {}) }));
  const outcome = watch(sporf.fetch(API));
  await time.pass(30_000);
  assert.equal(outcome.error.kind, 'policy');
});
