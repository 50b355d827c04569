import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Clock } from '../../../main/js/client/clock.js';
import { Outage } from '../../../main/js/client/error.js';
import { readOptions } from '../../../main/js/client/options.js';
import { parts } from '../../../main/js/parts/parts.js';
import { Follower } from '../../../main/js/published/follower.js';
import { createSporf } from '../../../main/js/sporf.js';
import { Host, newKey, spki } from '../client/host.js';
import { ORIGIN, Site, TIME_URL } from '../client/site.js';
import { API, offLine, refuse, stage, stall, watch } from '../client/stage.js';
import { subscribed } from '../stream/feed.js';
import { envelope, handover, pem, signedPolicy } from './signing.js';

const POLICY_URL = 'https://static.example/policy.json';
const [ada, bob, eve] = [newKey(), newKey(), newKey()];

/** The static host of a site's signed policy. */
class PolicyHost {
  #site;
  #sequence = 0;
  fetchedAt = [];

  constructor(site) {
    this.#site = site;
    this.publish();
  }

  publish({ policy = this.#site.policy(), keys = [ada], sequence = ++this.#sequence, ...term } = {}) {
    const signed = signedPolicy(policy, keys, { sequence, now: Date.now() + this.#site.skew, ...term });
    this.answer = () => Response.json(signed);
  }

  /** Publishes a policy that no longer allows what the site runs. */
  drop(term) {
    const policy = this.#site.policy();
    policy.baselines.web = new Host('next.jar').baseline();
    this.publish({ policy, ...term });
  }

  options(more) {
    const fetch = (request, init) => {
      if (request.url !== POLICY_URL) {
        return this.#site.fetch(request, init);
      }
      this.fetchedAt.push(Date.now());
      return this.answer();
    };
    return { policy: POLICY_URL, publisher: pem(ada), fetch, ...more };
  }
}

function following(t, more) {
  let host;
  const warn = t.mock.method(console, 'warn', () => {});
  const staged = stage(t, (site) => (host = new PolicyHost(site)).options(more));
  /** How a request has ended after some time: `sealed`, the error's message, or undefined if it has not. */
  const ask = async (millis = 0, sporf = staged.sporf) => {
    const outcome = watch(sporf.fetch(API).then((response) => response.sporf.sealed));
    await staged.time.pass(millis);
    return outcome.value?.verdict ?? outcome.error?.message;
  };
  return { ...staged, host, ask, warnings: () => warn.mock.calls.map((call) => call.arguments[0]) };
}

test('a release that was published a moment ago passes, and no log is downloaded twice', async (t) => {
  const { site, host, ask } = following(t);
  assert.equal(await ask(), 'sealed');
  site.web.measure('release.jar');
  host.publish();
  assert.equal(await ask(2000), 'sealed');
  const logs = site.asked('measurements').map(({ url }) => url);
  assert.equal(logs.length, 3);
  assert.equal(new Set(logs).size, 3);
});

test('a rejection is not content with a fetch that began before it', async (t) => {
  const { site, host, time, sporf, ask } = following(t);
  await ask();
  const old = host.answer;
  const slow = {};
  host.answer = () => new Promise((resolve) => (slow.resolve = resolve)).then(old);
  await time.pass(50_000);
  site.web.measure('release.jar');
  host.publish();
  const outcome = watch(sporf.fetch(API).then((response) => response.sporf.sealed));
  await time.pass();
  slow.resolve();
  await time.pass(2000);
  assert.equal(outcome.value.verdict, 'sealed');
});

test('a flood of rejections causes one fetch in two seconds', async (t) => {
  const { site, host, time, sporf } = following(t);
  site.web.measure('unknown.jar');
  const outcomes = [];
  for (let count = 0; count < 40; count++) {
    outcomes.push(watch(sporf.fetch(API)));
    await time.pass(250);
  }
  await time.pass(2000);
  outcomes.forEach(({ error }) => assert.equal(error.verdict.reason, 'measurement-not-allowed'));
  host.fetchedAt.slice(1).forEach((at, i) => assert.ok(at - host.fetchedAt[i] >= 2000));
});

test('a dropped release stops passing within a minute', async (t) => {
  const { host, time, ask } = following(t);
  await ask();
  host.drop();
  await time.pass(60_000);
  assert.match(await ask(2000), /^measurement-not-allowed/);
});

for (const [how, wait] of Object.entries({ idle: 'pass', asleep: 'sleep' })) {
  test(`a client that was ${how} asks before it passes anything`, async (t) => {
    const { host, time, sporf, ask } = following(t);
    await ask();
    await time[wait](1_000_000);
    assert.ok(host.fetchedAt.length <= 6);
    host.drop();
    const dropped = host.answer;
    host.answer = () => new Promise((resolve) => setTimeout(resolve, 500)).then(dropped);
    const outcome = watch(sporf.fetch(API));
    await time.pass(10_000);
    assert.equal(outcome.error.verdict.reason, 'measurement-not-allowed');
  });
}

test('a dropped release closes an open stream', async (t) => {
  let host;
  const options = (site) => (host = new PolicyHost(site)).options();
  const { time, feeds, seen, closed } = await subscribed(t, { options });
  host.drop();
  for (const data of ['a', 'b', 'c']) {
    feeds[0].send(`data: ${data}\n`);
    await time.pass(25_000);
  }
  assert.deepEqual(seen, ['open', 'a', 'b', 'measurement-not-allowed']);
  assert.equal(closed.error.kind, 'rejected');
});

const WITHDRAWALS = {
  'measurement-not-allowed': (policy) => (policy.baselines.web = new Host('next.jar').baseline()),
  'wrong-origin': (policy) => (policy.machines[0].origins = ['https://other.example']),
  'scheme-not-allowed': (policy) => (policy.schemes = ['another']),
};
for (const [reason, withdraw] of Object.entries(WITHDRAWALS)) {
  test(`a pending seal, and the request held behind it, meet the new policy: ${reason}`, async (t) => {
    const { site, host, time, sporf } = following(t);
    host.publish({ life: 20 });
    const release = stall(site, 'seals');
    const held = watch(sporf.fetch(API, { method: 'POST', after: (await sporf.fetch(API)).sporf }));
    const policy = site.policy();
    withdraw(policy);
    host.publish({ policy });
    await time.pass(10_000);
    release();
    await time.pass(2000);
    assert.deepEqual([held.error.verdict.reason, held.error.sent], [reason, false]);
  });
}

test('under a new policy, no other key can stand in for the one that signed', async (t) => {
  const { site, host, time, sporf } = following(t);
  host.publish({ life: 20 });
  const release = stall(site, 'seals');
  const sealed = watch((await sporf.fetch(API)).sporf.sealed);
  host.publish();
  await time.pass(10_000);
  site.on.keys = (request) => Object.assign(new Site(), { web: site.web, clock: site.clock }).fetch(request);
  release();
  await time.pass();
  assert.match(sealed.error.message, /another key than the one that signed/);
});

const REFUSALS = {
  'lower-sequence': { sequence: 4 },
  'reused-sequence': { sequence: 5 },
  'wrong-publisher': { sequence: 6, keys: [eve] },
  malformed: { sequence: 6, policy: {} },
};
for (const [name, offer] of Object.entries(REFUSALS)) {
  test(`${name} leaves the held policy in force, and is told by name`, async (t) => {
    const { site, host, time, ask, warnings } = following(t);
    host.publish({ sequence: 5 });
    await ask();
    host.drop(offer);
    await time.pass(90_000);
    assert.equal(await ask(), 'sealed');
    assert.equal(warnings().length, 1);
    assert.match(warnings()[0], new RegExp(name));
    site.web.measure('unknown.jar');
    assert.match(await ask(2000), new RegExp(`^measurement-not-allowed.*${name}`));
  });
}

test('a higher sequence supersedes even if it has expired, and then nothing is sent', async (t) => {
  const { site, host, time, sporf, ask } = following(t);
  await ask();
  host.publish({ life: 1 });
  await time.pass(60_000);
  host.publish({ sequence: 1 });
  const outcome = watch(sporf.fetch(API));
  await time.pass(2000);
  assert.equal(outcome.error.verdict.verdict, 'unavailable');
  assert.match(outcome.error.message, /policy-expired.*lower-sequence/);
  assert.equal(site.asked('api').length, 1);
  host.publish();
  assert.equal(await ask(2000), 'sealed');
});

for (const [how, answer] of Object.entries({ down: offLine, broken: refuse(500), silent: () => new Promise(() => {}) })) {
  test(`while the host is ${how}, the held policy serves at once until it expires`, async (t) => {
    const { host, time, ask } = following(t);
    host.publish({ life: 200 });
    await ask();
    host.answer = answer;
    for (let count = 0; count < 13; count++) {
      await time.pass(15_000);
      assert.equal(await ask(), 'sealed');
    }
    await time.pass(5000);
    assert.match(await ask(12_000), /policy-expired.*GET https:\/\/static.example\/policy.json failed/);
  });
}

test('a short-lived policy is renewed before it expires, by no timer that keeps Node alive', async (t) => {
  const { host, time, ask } = following(t);
  host.publish({ life: 20 });
  await ask();
  assert.deepEqual(time.timers.filter((timer) => timer.keepsAlive), []);
  host.publish();
  await time.pass(10_000);
  host.answer = offLine;
  await time.pass(20_000);
  assert.equal(await ask(), 'sealed');
});

test('after a handover, the old key counts no more', async (t) => {
  const { host, time, ask, warnings } = following(t);
  host.publish({ keys: [bob], handovers: [handover(2, [ada], [bob])] });
  assert.equal(await ask(), 'sealed');
  host.drop();
  await time.pass(60_000);
  assert.equal(await ask(), 'sealed');
  assert.match(warnings()[0], /wrong-publisher/);
});

test('a threshold counts different keys, however they are given', async (t) => {
  const { host, ask } = following(t, { publisher: [`\uFEFF${pem(ada)}\n${pem(bob)}`.replaceAll('\n', '\r\n'), pem(ada)], threshold: 2 });
  host.publish({ keys: [ada, ada, eve] });
  assert.match(await ask(), /wrong-publisher/);
  host.publish({ keys: [ada, bob] });
  assert.equal(await ask(2000), 'sealed');
  assert.match(await ask(0, createSporf(host.options({ publisher: [pem(ada), pem(ada)], threshold: 2 }))), /threshold is 2/);
});

test('a page remembers the sequence under its pin, and the policy while the host is down', async (t) => {
  const stored = new Map();
  Object.assign(globalThis, { document: {} });
  const storage = { getItem: (name) => stored.get(name), setItem: (name, text) => stored.set(name, text) };
  Object.defineProperty(globalThis, 'localStorage', { value: storage, configurable: true });
  t.after(() => delete globalThis.document);
  const { host, time, ask } = following(t);
  await ask();
  host.drop({ sequence: 3 });
  assert.match(await ask(2000, createSporf(host.options())), /^measurement-not-allowed/);

  host.publish({ sequence: 2 });
  assert.match(await ask(2000, createSporf(host.options())), /^measurement-not-allowed.*lower-sequence/);
  await time.pass(60_000);
  assert.match(await ask(2000), /^measurement-not-allowed.*lower-sequence/, 'the first tab learns from the others');

  host.publish({ sequence: 1, keys: [bob] });
  assert.equal(await ask(0, createSporf(host.options({ publisher: pem(bob) }))), 'sealed');
  host.answer = offLine;
  assert.equal(await ask(0, createSporf(host.options({ publisher: pem(bob) }))), 'sealed');
});

/** A memory of one policy, as the extension has, and a way to follow with it. */
function remembering(host, time, stored) {
  const memory = { stored, read: async () => memory.stored, write: async (_, text) => void (memory.stored = text), remedy: 'Mend it' };
  const follower = new Follower(readOptions(host.options()), new Clock(), memory);
  const current = async () => {
    const outcome = watch(follower.current());
    await time.pass(2000);
    return outcome.value?.sequence ?? outcome.error.message;
  };
  return { memory, current };
}

for (const damaged of ['', '{', {}, JSON.stringify(signedPolicy({}, [eve]))]) {
  test(`a damaged memory with a remedy gives no policy until it is mended: ${String(damaged).slice(0, 16)}`, async (t) => {
    const { host, time } = following(t);
    const { memory, current } = remembering(host, time, damaged);
    assert.match(await current(), /damaged.*Mend it/);
    assert.match(await current(), /damaged.*Mend it/);
    assert.equal(memory.stored, damaged);
    memory.stored = undefined;
    assert.equal(await current(), 1);
  });
}

test('withholding a part that the stored policy needs does not let an older one back in', async (t) => {
  const { site, host, time } = following(t);
  const older = host.answer;
  const requiredSources = [{ origin: ORIGIN, path: '/orders', sources: ['https://stock.example'] }];
  host.publish({ policy: { ...site.policy(), version: 2, requiredSources } });
  const stored = await host.answer().text();
  host.answer = older;
  const { memory, current } = remembering(host, time, stored);
  memory.remedy = undefined;

  const withheld = t.mock.method(parts, 'sources', () => Promise.reject(new Outage('no part')));
  assert.match(await current(), /stored one cannot be read: no part/);
  assert.equal(memory.stored, stored);
  withheld.mock.restore();
  assert.equal(await current(), 2);
});

test('a running client puts back what it holds, over damage or an older policy', async (t) => {
  const { host, time } = following(t);
  const older = await host.answer().text();
  host.publish();
  const { memory, current } = remembering(host, time);
  await current();
  const newer = memory.stored;
  for (const stored of ['{', older, older]) {
    memory.stored = stored;
    await time.pass(60_000);
    assert.equal(await current(), 2);
    assert.equal(memory.stored, newer);
    if (stored === older) {
      host.answer = () => new Response(older);
    }
  }
});

test('with a time server, a clock that is ahead does not expire the policy', async (t) => {
  const { site, host, ask } = following(t, { timeUrl: TIME_URL });
  site.skew = -86_400_000;
  host.publish();
  assert.equal(await ask(), 'sealed');
});

test('with a time server, a clock that is behind does not revive the policy', async (t) => {
  const { site, ask } = following(t, { timeUrl: TIME_URL });
  site.skew = 86_400_000;
  assert.match(await ask(2000), /policy-expired/);
});

test("an issuer's time key cannot set the clock back to before the expiry", async (t) => {
  const { site, host, ask } = following(t, { timeUrl: TIME_URL });
  site.skew = -86_400_000;
  const { machines: [web, clock], ...rest } = site.policy();
  const issuer = { name: 'fleet', publicKey: spki(eve).toString('base64'), origins: [ORIGIN], root: 'software' };
  const issuers = [{ ...issuer, baseline: 'web', timeBaseline: 'time', maxLifetimeSeconds: 200_000 }];
  host.publish({ policy: { ...rest, version: 2, machines: [web], issuers } });
  const now = Date.now() / 1000;
  const terms = { ...clock, origins: [ORIGIN], notBefore: now - 100_000, notAfter: now };
  const certificate = envelope('application/vnd.sporf.machine+json', terms, [eve]);
  const attest = site.clock.attest.bind(site.clock);
  site.clock.attest = (...parts) => ({ ...attest(...parts), certificate });
  assert.match(await ask(2000), /policy-expired.*only certified/);
});

test('an answer without end is given up at the limit', async (t) => {
  const { host, sporf } = following(t);
  const chunk = new Uint8Array(1 << 20);
  host.answer = () => new Response(new ReadableStream({ pull: (body) => body.enqueue(chunk) }));
  await assert.rejects(sporf.fetch(API), { kind: 'policy', sent: false, message: /larger than 33554432 bytes/ });
});

test('with a publisher, an object, text or loader must give a signed policy', async (t) => {
  const { site, host, ask } = following(t);
  const signed = signedPolicy(site.policy(), [ada]);
  for (const policy of [signed, `\uFEFF${JSON.stringify(signed)}`, async () => signed]) {
    assert.equal(await ask(0, createSporf(host.options({ policy }))), 'sealed');
  }
  assert.match(await ask(0, createSporf(host.options({ policy: site.policy() }))), /is not signed/);
  assert.match(await ask(0, createSporf({ policy: signed })), /give its publisher's key/);
});

test('options that would leave a policy unprotected are refused', () => {
  const refuses = (options, message) => assert.throws(() => createSporf({ policy: POLICY_URL, ...options }), message);
  refuses({}, /needs the option publisher/);
  refuses({ policy: {}, threshold: 2 }, /threshold needs/);
  [null, '', [], [{}]].forEach((publisher) => refuses({ publisher }, /publisher must be/));
  [0, 1.5, null].forEach((threshold) => refuses({ publisher: pem(ada), threshold }, /threshold must be/));
  refuses({ policy: 'file:///policy.json', publisher: pem(ada) }, /http or https/);
});
