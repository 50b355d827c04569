import assert from 'node:assert/strict';
import { test } from 'node:test';
import { subscribed } from '../stream/feed.js';
import { Host } from './host.js';
import { TIME_URL } from './site.js';
import { API, stage, stall, watch } from './stage.js';

function withWrongClock(t) {
  const staged = stage(t, () => ({ timeUrl: TIME_URL, proofCredentials: () => ({ credentials: 'include' }) }));
  staged.site.skew = 3_600_000;
  return staged;
}

for (const [skew, direction] of [
  [3_600_000, 'behind'],
  [-3_600_000, 'ahead of'],
]) {
  test(`a clock that is ${direction} the server's is named at once`, async (t) => {
    const { site, sporf } = stage(t);
    site.skew = skew;
    const message = new RegExp(`stale.*3600 s ${direction}.*timeUrl`);
    await assert.rejects(sporf.fetch(API), { kind: 'rejected', message });
  });

  test(`a clock that is ${direction} the server's is corrected, once`, async (t) => {
    const { site, sporf } = withWrongClock(t);
    site.skew = skew;
    await Promise.all([1, 2].map(async () => (await sporf.fetch(API)).sporf.sealed));
    await sporf.fetch(API);
    assert.deepEqual(
      site.asked('time').map((request) => request.credentials),
      ['omit'],
    );
  });
}

/** Dates one kind of answer ahead, and no other. */
function dateAhead(site, kind, millis) {
  site.on[kind] = async (request, honestly) => {
    site.skew = millis;
    const response = await honestly();
    site.skew = 0;
    return response;
  };
}

for (const kind of ['api', 'keys', 'seals']) {
  test(`an answer from ${kind} may be 5 s ahead, and no more`, async (t) => {
    const { site, sporf, time } = stage(t);
    const sealed = async () => (await sporf.fetch(API)).sporf.sealed;
    dateAhead(site, kind, 6000);
    await assert.rejects(sealed(), { kind: 'rejected', message: /^stale/ });
    dateAhead(site, kind, 5000);
    const outcome = watch(sealed());
    await time.pass();
    assert.equal(outcome.value.verdict, 'sealed');
  });
}

test('an event may be 5 s ahead, and no more', async (t) => {
  const { site, time, feeds, seen } = await subscribed(t);
  for (const skew of [5000, 6000]) {
    site.skew = skew;
    feeds[0].send(`data:${skew}\n`);
    site.skew = 0;
    await time.pass();
  }
  assert.deepEqual(seen, ['open', '5000', 'stale']);
});

// A signature's time is in whole seconds, so at 5.5 s only the proofs are ahead.
for (const skew of [5500, 10_000]) {
  test(`a clock that is ${skew} ms slow is corrected`, async (t) => {
    const { site, sporf } = withWrongClock(t);
    site.skew = skew;
    await (await sporf.fetch(API)).sporf.sealed;
    assert.equal(site.asked('time').length, 1);
  });
}

test('a right clock asks nobody', async (t) => {
  const { site, sporf } = stage(t, () => ({ timeUrl: TIME_URL }));
  await sporf.fetch(API);
  assert.deepEqual(site.asked('time'), []);
});

test('a time for another nonce is not believed', async (t) => {
  const { site, sporf } = withWrongClock(t);
  site.on.time = () => {
    delete site.on.time;
    return site.fetch(`${TIME_URL}/sporf/v1/time?nonce=${'00'.repeat(32)}`);
  };
  await assert.rejects(sporf.fetch(API), { kind: 'rejected', message: /stale.*nonce/ });
});

test('a time from a machine that the policy does not know is not believed', async (t) => {
  const { site, sporf } = withWrongClock(t);
  site.on.time = (request, honestly) => {
    const known = site.clock;
    site.clock = new Host('clock.jar');
    const answer = honestly();
    site.clock = known;
    return answer;
  };
  await assert.rejects(sporf.fetch(API), /stale.*no time machine/);
});

test('a time that was long on its way is not believed', async (t) => {
  const { site, sporf, time } = withWrongClock(t);
  const answer = stall(site, 'time');
  const outcome = watch(sporf.fetch(API));
  await time.pass();
  time.sleep(20_000);
  answer();
  await time.pass();
  assert.match(outcome.error.message, /stale.*took too long/);
});

test('a response that was held up does not pass for a wrong clock', async (t) => {
  const { site, sporf, time } = stage(t, () => ({ timeUrl: TIME_URL }));
  site.on.api = async (request, honestly) => {
    const response = await honestly();
    time.sleep(40_000);
    return response;
  };
  await assert.rejects(sporf.fetch(API), /stale/);
});
