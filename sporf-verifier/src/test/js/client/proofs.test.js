import assert from 'node:assert/strict';
import { test } from 'node:test';
import { API, offLine, queryOf, refuse, stage, stall, watch } from './stage.js';

const leavesOf = (request) => new URL(request.url).searchParams.getAll('leaf').map(Number);

/** Responses that wait behind a first seal, and so share the next request. */
async function batch(t, size) {
  const staged = stage(t);
  const release = stall(staged.site, 'seals');
  const proofs = [];
  for (let count = 0; count <= size; count++) {
    proofs.push((await staged.sporf.fetch(API)).sporf);
  }
  return { ...staged, release, states: () => proofs.slice(1).map((proof) => proof.verdict.reason ?? proof.state) };
}

test('seals come in batches of up to 256, with one request in flight', async (t) => {
  const { site, time, release, states } = await batch(t, 257);
  assert.equal(site.asked('seals').length, 1);
  release();
  await time.pass();
  assert.deepEqual(
    site.asked('seals').map((request) => leavesOf(request).length),
    [1, 256, 1],
  );
  assert.deepEqual(new Set(states()), new Set(['sealed']));
});

for (const [status, state] of [
  [410, 'expired'],
  [404, 'unavailable'],
]) {
  test(`a leaf that gets ${status} does not cost the others their seal`, async (t) => {
    const { site, time, release, states } = await batch(t, 3);
    const lost = leavesOf(site.asked('seals')[0])[0] + 3; // The next key's leaf lies between.
    site.on.seals = (request, honestly) =>
      leavesOf(request).includes(lost) ? refuse(status, { forgotten: [lost] })() : honestly();
    release();
    await time.pass();
    assert.deepEqual(states(), ['sealed', state, 'sealed']);
  });
}

test('a busy server is asked again when it says', async (t) => {
  const { site, sporf, time } = stage(t);
  site.on.seals = refuse(503, {}, { 'Retry-After': '3' });
  const proof = (await sporf.fetch(API)).sporf;
  await time.pass(2999);
  assert.deepEqual([proof.state, site.asked('seals').length], ['provisional', 1]);
  delete site.on.seals;
  await time.pass(1);
  assert.equal(proof.state, 'sealed');
});

for (const [name, answer, millis] of [
  ['is gone', offLine, 400_000],
  ['has restarted', refuse(404), 45_000],
]) {
  test(`a proof expires when its server ${name}`, async (t) => {
    const { site, sporf, time } = stage(t);
    site.on.seals = answer;
    const proof = (await sporf.fetch(API)).sporf;
    await time.pass(millis);
    assert.equal(proof.expired, true);
    await assert.rejects(proof.sealed, { kind: 'expired', sent: true });
  });
}

test('a server without the dense form is asked once', async (t) => {
  const { site, sporf } = stage(t);
  site.dense = false;
  assert.equal((await (await sporf.fetch(API)).sporf.sealed).verdict, 'sealed');
  assert.equal(site.asked('seals').length, 1);
});

test("a request names the key's epoch, and the next one the seal's", async (t) => {
  const { site, release, time } = await batch(t, 1);
  release();
  await time.pass();
  const [first, second] = site.asked('seals').map((request) => new URL(request.url).searchParams.get('have'));
  assert.match(first, /^[0-9a-f]{48}$/);
  assert.notEqual(second, first);
  assert.equal(second.slice(16), first.slice(16));
});

test('a dense seal with a wrong hash is rejected', async (t) => {
  const { site, sporf } = stage(t);
  site.on.seals = async (request, honestly) => {
    const seal = new Uint8Array(await (await honestly()).arrayBuffer());
    return new Response(seal.fill(0, -64));
  };
  await assert.rejects((await sporf.fetch(API)).sporf.sealed, /not-included/);
});

test('a seal for another response is rejected', async (t) => {
  const { site, sporf } = stage(t);
  site.dense = false;
  site.on.seals = async (request, honestly) => Response.json({ ...(await (await honestly()).json()), leaves: [] });
  await assert.rejects((await sporf.fetch(API)).sporf.sealed, /not-included/);
});

test('an epoch that has passed does not vouch for one that differs', async (t) => {
  const { site, sporf } = stage(t);
  site.dense = false;
  let passed;
  site.on.keys = async (request, honestly) => Response.json((passed = await (await honestly()).json()));
  await (
    await sporf.fetch(API)
  ).sporf.sealed;
  site.on.seals = async (request, honestly) => {
    const seal = await (await honestly()).json();
    return Response.json({ ...seal, epoch: { ...passed.epoch, size: seal.epoch.size, root: seal.epoch.root } });
  };
  await assert.rejects((await sporf.fetch(API)).sporf.sealed, /bad-quote/);
});

test('an epoch that is only too old is an outage', async (t) => {
  const { site, sporf, time } = stage(t);
  site.epochAge = 100_000;
  const failed = watch(sporf.fetch(API));
  await time.pass(30_000);
  assert.equal(failed.error.kind, 'unavailable');
  assert.match(failed.error.message, /no newer one came/);
  const recovered = watch(sporf.fetch(API));
  await time.pass(5000);
  site.epochAge = 0;
  await time.pass(1000);
  assert.equal(recovered.value.status, 200);
});

test('an old epoch does not seal', async (t) => {
  const { site, sporf, time } = stage(t);
  const release = stall(site, 'seals');
  const proof = (await sporf.fetch(API)).sporf;
  site.epochAge = 100_000;
  release();
  await time.pass(30_000);
  assert.equal(proof.state, 'unavailable');
});

test('an epoch from the future is rejected', async (t) => {
  const { site, sporf } = stage(t);
  site.epochAge = -31_000;
  await assert.rejects(sporf.fetch(API), /stale/);
});

test('a remembered key does not outlast its epoch', async (t) => {
  const { site, sporf, time } = stage(t);
  await sporf.fetch(API);
  site.on.keys = offLine;
  await time.pass(31_000);
  await assert.rejects(sporf.fetch(API), { kind: 'unavailable', sent: true });
});

for (const [name, poll, between] of [
  ['polling', 0, 45_000],
  ['a long poll', 200_000, 0],
]) {
  test(`with ${name}, no response waits for a key proof across key changes`, async (t) => {
    const { site, sporf, time } = stage(t);
    await sporf.fetch(API);
    for (let round = 0; round < 5; round++) {
      await time.pass(between);
      const answer = stall(site, 'api');
      const outcome = watch(sporf.fetch(API));
      await time.pass(poll);
      const resume = stall(site, 'keys');
      answer();
      await time.pass();
      assert.equal(outcome.value?.status, 200);
      resume();
    }
  });
}

test('an idle client keeps nothing alive, and soon stops asking', async (t) => {
  const { site, sporf, time } = stage(t);
  await sporf.fetch(API);
  await time.pass();
  assert.deepEqual(
    time.timers.filter((timer) => timer.keepsAlive),
    [],
  );
  await time.pass(180_000);
  assert.deepEqual(time.timers, []);
  assert.ok(site.asked('keys').length < 12);
});

test('after a pause the key proof travels beside the request, not behind it', async (t) => {
  const { site, sporf, time } = stage(t);
  await sporf.fetch(API);
  await time.pass(180_000);
  const asked = site.asked('keys').length;
  stall(site, 'api');
  watch(sporf.fetch(API));
  await time.pass();
  assert.equal(site.asked('keys').length, asked + 1);
});

test('logs are fetched by their new entries, in aligned blocks', async (t) => {
  const grow = (site, count) => Array.from({ length: count }, () => site.web.measure('shop.jar'));
  const { site, sporf } = stage(t);
  for (const count of [1499, 600]) {
    grow(site, count);
    await (
      await sporf.fetch(API)
    ).sporf.sealed;
  }
  const asked = site.asked('measurements').filter((request) => request.url.includes(site.web.run));
  assert.deepEqual(asked.map(queryOf), [
    '?from=0&to=1024',
    '?from=1024&to=1500',
    '?from=1500&to=2048',
    '?from=2048&to=2100',
  ]);
});

test("a log that was not the quoted one is not kept, here or in the browser's cache", async (t) => {
  const { site, sporf } = stage(t);
  site.on.measurements = () => new Response(site.clock.log[0]);
  await assert.rejects(sporf.fetch(API), /log-mismatch/);
  delete site.on.measurements;
  await sporf.fetch(API);
  assert.equal(site.asked('measurements')[1].cache, 'reload');
});

test('an endless proof is cut off', async (t) => {
  const { site, sporf } = stage(t);
  site.on.keys = () => new Response(new ReadableStream({ pull: (body) => body.enqueue(new Uint8Array(1 << 20)) }));
  await assert.rejects(sporf.fetch(API), { kind: 'unavailable', message: /larger than/ });
});

test('proofs carry no credentials, and a refusal names the option', async (t) => {
  const { site, sporf } = stage(t);
  site.on.keys = refuse(401);
  await assert.rejects(sporf.fetch(API, { headers: { Authorization: 'Bearer a' } }), /proofCredentials/);
  const [asked] = site.asked('keys');
  assert.deepEqual([asked.credentials, [...asked.headers]], ['omit', []]);
});

test('proofs behind a login get the credentials for their origin', async (t) => {
  const proofCredentials = (origin) => ({ credentials: 'include', headers: { Authorization: origin } });
  const { site, sporf } = stage(t, () => ({ proofCredentials }));
  await sporf.fetch(API);
  const [asked] = site.asked('keys');
  assert.deepEqual([asked.credentials, asked.headers.get('Authorization')], ['include', 'https://shop.example']);
});
