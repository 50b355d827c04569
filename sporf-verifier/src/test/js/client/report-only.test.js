import assert from 'node:assert/strict';
import { test } from 'node:test';
import { API, refuse, stage, stall } from './stage.js';

const reporting = (t, options) => stage(t, () => ({ reportOnly: true, ...options }));

test('the request goes as it was made, and the response does not wait for its proof', async (t) => {
  const { site, sporf, time, verdicts } = reporting(t);
  const prove = stall(site, 'keys');
  const response = await sporf.fetch(API);
  assert.equal(await response.text(), 'hello');
  assert.deepEqual([[...site.asked('api')[0].headers], site.asked('api')[0].redirect, verdicts], [[], 'follow', []]);
  prove();
  await time.pass();
  assert.deepEqual(verdicts, ['provisional', 'sealed']);
  assert.equal(response.sporf.state, 'sealed');
});

test('a rejection is only reported, and holds nothing back', async (t) => {
  const { sporf, time, verdicts } = reporting(t, { subject: 'ada' });
  const response = await sporf.fetch(API);
  await time.pass();
  assert.deepEqual([verdicts, response.sporf.state], [['wrong-subject'], 'rejected']);
  assert.equal((await sporf.fetch(API, { after: response.sporf })).status, 200);
});

test("an unsigned stream stays the application's alone", async (t) => {
  const { site, sporf, time, verdicts } = reporting(t);
  const body = new ReadableStream();
  const original = new Response(body);
  site.on.api = () => original;
  assert.equal(await sporf.fetch(API), original);
  await time.pass();
  assert.equal(original.body, body);
  assert.deepEqual(verdicts, ['unsigned']);
});

for (const [name, options] of Object.entries({
  'a policy that does not parse': { policy: '{' },
  'no policy': { policy: undefined },
  'a loader that throws': { policy: () => assert.fail('broken') },
  'a subject that throws': { subject: () => assert.fail('broken') },
})) {
  test(`${name} is only reported`, async (t) => {
    const { sporf, time, verdicts } = reporting(t, options);
    assert.equal(await (await sporf.fetch(API)).text(), 'hello');
    await time.pass();
    assert.deepEqual(verdicts, ['unavailable']);
  });
}

test("a failure stays fetch's own", async (t) => {
  const { site, sporf, verdicts } = reporting(t);
  const failure = new TypeError('Failed to fetch');
  site.on.api = () => Promise.reject(failure);
  await assert.rejects(sporf.fetch(API), (error) => error === failure);
  assert.deepEqual(verdicts, ['unavailable']);
});

test('a redirect is reported as what would fail', async (t) => {
  const { site, sporf } = reporting(t);
  site.on.api = () => Object.defineProperty(refuse(200)(), 'redirected', { value: true });
  await assert.rejects((await sporf.fetch(API)).sporf.sealed, /redirect/);
});

test("a response from the browser's cache raises no alarm", async (t) => {
  const { site, sporf, time } = reporting(t);
  const cached = await site.fetch(API);
  await time.pass(45_000);
  site.on.api = () => cached;
  await assert.rejects((await sporf.fetch(API)).sporf.sealed, { kind: 'unavailable', message: /cache/ });
});
