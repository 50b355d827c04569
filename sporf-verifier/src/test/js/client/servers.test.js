import assert from 'node:assert/strict';
import { test } from 'node:test';
import { subscribed } from '../stream/feed.js';
import { ORIGIN } from './site.js';
import { API, offLine, refuse, stage, stall, watch } from './stage.js';

const POST = { method: 'POST', body: 'secret' };
const silence = () => new Promise(() => {});
const summary = ({ error }) => [error.kind, error.verdict.reason, error.delivery];

/** A client whose policy follows `allow`, and the states that its server goes through. */
function followed(t, options) {
  let policy;
  const staged = stage(t, (site) => ({ policy: () => (policy ??= site.policy()), ...options }));
  const server = staged.sporf.server(ORIGIN);
  const states = [];
  server.addEventListener('change', () => states.push(server.state));
  const call = async (init, millis = 3000) => {
    const outcome = watch(staged.sporf.fetch(API, init));
    await staged.time.pass(millis);
    return outcome;
  };
  return { ...staged, server, states, call, allow: () => (policy = undefined) };
}

/** The same, once a seal has shown unknown code. The key that signed is still fresh. */
async function rejected(t) {
  const staged = followed(t);
  await staged.call();
  const goodEpoch = await staged.site.fetch(`${ORIGIN}/sporf/v1/identity`);
  staged.site.web.measure('implant.so');
  const { value } = await staged.call(POST);
  return { ...staged, goodEpoch, proof: value.sporf, sent: () => staged.site.asked('api').length - 2 };
}

test('the request whose seal shows unknown code was delivered, and no later one is sent', async (t) => {
  const { proof, call, sent, states, server } = await rejected(t);
  assert.deepEqual(summary(proof), ['rejected', 'measurement-not-allowed', 'delivered']);

  for (const init of [POST, {}, { ...POST, after: [] }]) {
    const outcome = await call(init);
    assert.deepEqual(summary(outcome), ['rejected', 'measurement-not-allowed', 'unsent']);
    assert.equal(await outcome.error.request.text(), init.body ?? '');
  }
  assert.equal(sent(), 0);
  assert.deepEqual(states, ['rejected']);
  assert.match(server.error.message, /implant\.so/);
});

test('neither a stream nor a static file is asked of a rejected server', async (t) => {
  const { sporf, time, sent } = await rejected(t);
  const outcomes = [watch(sporf.subscribe(API).closed), watch(sporf.fetchStatic([API]))];
  await time.pass(5000);
  outcomes.forEach((each) => assert.deepEqual(summary(each), ['rejected', 'measurement-not-allowed', 'unsent']));
  assert.equal(sent(), 0);
});

test('a key proof that was fetched ahead and failed stops requests too', async (t) => {
  const { site, time, call } = followed(t);
  await call();
  site.web.measure('implant.so');
  await time.pass(16_000);
  assert.deepEqual(summary(await call(POST)), ['rejected', 'measurement-not-allowed', 'unsent']);
  assert.equal(site.asked('api').length, 1);
});

test('the next request goes once the code is allowed', async (t) => {
  const { call, allow, states } = await rejected(t);
  allow();
  assert.equal((await call(POST)).value.sporf.state, 'sealed');
  assert.deepEqual(states, ['rejected', 'ok']);
});

test('a page that asks for nothing learns that the code is allowed, and then stops looking', async (t) => {
  const { site, time, allow, states, sent } = await rejected(t);
  await time.pass(600_000);
  allow();
  await time.pass(10_000);
  assert.deepEqual(states, ['rejected', 'ok']);
  const looks = site.asked('identity').length;
  await time.pass(60_000);
  assert.deepEqual([site.asked('identity').length, sent()], [looks, 0]);
});

test('a rejected server gains nothing by showing an epoch from before, or none', async (t) => {
  const { site, call, goodEpoch, sent, states, allow, time } = await rejected(t);
  site.on.identity = () => goodEpoch.clone();
  assert.deepEqual(summary(await call(POST)), ['rejected', 'measurement-not-allowed', 'unsent']);
  for (const answer of [refuse(404), offLine]) {
    site.on.identity = answer;
    assert.deepEqual(summary(await call(POST)), ['unavailable', null, 'unsent']);
  }
  assert.equal(sent(), 0);
  site.on.identity = undefined;
  allow();
  await time.pass(10_000);
  assert.deepEqual(states, ['rejected', 'unavailable', 'ok']);
});

test('nor by an earlier epoch under the same attested time', async (t) => {
  const { site, call } = followed(t);
  await call({}, 0);
  const earlier = await site.fetch(`${ORIGIN}/sporf/v1/identity`);
  site.on.identity = () => earlier.clone();
  site.web.measure('implant.so');
  await call();
  assert.deepEqual(summary(await call(POST)), ['rejected', 'measurement-not-allowed', 'unsent']);
});

test('nor by a late answer under a key that had passed', async (t) => {
  const { site, call, time, states } = followed(t);
  await call();
  const answer = stall(site, 'api');
  const poll = await call({}, 0);
  site.on.api = undefined;
  site.web.measure('implant.so');
  await call();
  stall(site, 'seals');
  answer();
  await time.pass();
  assert.deepEqual([poll.value.sporf.state, states], ['provisional', ['rejected']]);
});

test('nothing more is sent to a machine that may not speak for the origin', async (t) => {
  const { site, sporf } = stage(t, (site) => {
    const policy = site.policy();
    policy.machines[0].origins = ['https://other.example'];
    return { policy: { ...policy, version: 2 } };
  });
  const call = () => sporf.fetch(API, POST).catch((error) => summary({ error }));
  assert.deepEqual(await call(), ['rejected', 'wrong-origin', 'unknown']);
  assert.deepEqual(await call(), ['rejected', 'wrong-origin', 'unsent']);
  assert.equal(site.asked('api').length, 1);
});

test('a forged epoch from the future keeps no good server out for long', async (t) => {
  const { site, call, time } = followed(t);
  site.on.seals = async () => {
    const { epoch } = await (await site.fetch(`${ORIGIN}/sporf/v1/identity`)).json();
    epoch.time.unixMillis += 86_400_000;
    return Response.json({ epoch, leaves: [] });
  };
  assert.equal((await call()).value.sporf.state, 'rejected');
  site.on.seals = undefined;
  await time.pass(3000);
  assert.equal((await call(POST)).value.sporf.state, 'sealed');
});

test('an outage lasts until a response passes, and an unsigned answer is an alarm but stops nothing', async (t) => {
  const { site, call, states } = followed(t);
  for (const [answer, kind] of [
    [offLine, 'network'],
    [refuse(503), 'unavailable'],
  ]) {
    site.on.api = answer;
    assert.deepEqual(summary(await call(POST)), [kind, null, 'unknown']);
    site.on.api = undefined;
    await call();
  }
  site.on.api = () => new Response('stripped');
  assert.deepEqual(summary(await call(POST)), ['rejected', 'unsigned', 'unknown']);
  site.on.api = () => Response.redirect(API);
  await call();
  assert.deepEqual(states, ['unavailable', 'ok', 'unavailable', 'ok']);
});

for (const [what, answer] of Object.entries({
  head: silence,
  body: async (request, honestly) => new Response(new ReadableStream(), await honestly()),
})) {
  test(`a ${what} that does not come fails at the timeout, which a call can lengthen`, async (t) => {
    const { site, call, time, states } = followed(t, { timeout: 5000 });
    site.on.api = answer;
    const [usual, poll] = [await call(POST, 0), await call({ timeout: 20_000 }, 4999)];
    assert.deepEqual([usual, states], [{}, []]);
    await time.pass(1);
    assert.deepEqual([summary(usual), poll, states], [['network', null, 'unknown'], {}, ['unavailable']]);
    assert.equal(site.asked('api')[0].signal.aborted, what === 'head');
    await time.pass(15_000);
    assert.match(poll.error.message, /timeout of 20 s/);
  });
}

test('the time that a request is held does not count, and an abort is still its own reason', async (t) => {
  const { site, call, time } = followed(t, { timeout: 1000 });
  const seal = stall(site, 'seals');
  const held = await call({ ...POST, after: (await call({}, 0)).value.sporf }, 5000);
  seal();
  await time.pass();
  assert.equal(await held.value.text(), 'hellosecret');

  const user = new AbortController();
  site.on.api = ({ signal }) => new Promise((_, fail) => (signal.onabort = () => fail(signal.reason)));
  const aborted = await call({ signal: user.signal }, 0);
  user.abort('changed my mind');
  await time.pass();
  assert.equal(aborted.error, 'changed my mind');
});

test('a timeout must be a positive number', async (t) => {
  const { sporf } = stage(t);
  for (const timeout of [0, -1, NaN, '5']) {
    await assert.rejects(sporf.fetch(API, { timeout }), /timeout must be a positive number/);
  }
});

test('a silent stream makes its server unavailable until it is open again', async (t) => {
  let server;
  const prepare = ({ sporf }) => (server = sporf.server(API));
  const { site, time, serve, seen } = await subscribed(t, { prepare, init: { timeout: 2000 } });
  site.on.api = silence;
  await time.pass(30_000);
  assert.equal(server.state, 'unavailable');
  await time.pass(3500);
  assert.deepEqual(seen, ['open', 'unavailable', 'unavailable']);
  serve();
  await time.pass(3000);
  assert.equal(server.state, 'ok');
});
