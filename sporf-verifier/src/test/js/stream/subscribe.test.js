import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hash } from '../client/host.js';
import { ORIGIN } from '../client/site.js';
import { API, offLine, refuse, stage, stall, watch } from '../client/stage.js';
import { Feed, subscribed } from './feed.js';

/** Longer than the first pause before a new connection. */
const RETRY = 1500;

const signedRefusal = (site, status) => (request) => {
  const headers = { 'unencoded-digest': `sha-256=:${hash('no').toString('base64')}:` };
  site.signHead(request, headers, { status });
  return new Response(Buffer.from('no'), { status, headers });
};

test('an event is provisional on arrival, and mark and after follow its seal', async (t) => {
  const forAda = { options: () => ({ subject: 'ada' }), prepare: ({ site }) => (site.subject = 'ada') };
  const { site, sporf, time, feeds, events } = await subscribed(t, forAda);
  const seal = stall(site, 'seals');
  feeds[0].send('id:7\ndata:one\ndata: two\n');
  await time.pass();
  const [{ data, lastEventId, origin, sporf: proof }] = events;
  assert.deepEqual([data, lastEventId, origin, proof.details.subject], ['one\ntwo', '7', ORIGIN, 'ada']);

  let marked;
  const element = { setAttribute: (_, state) => (marked = state) };
  sporf.mark(element, proof);
  delete site.on.api;
  const reply = watch(sporf.fetch(API, { method: 'POST', after: proof }));
  await time.pass(1000);
  assert.deepEqual([marked, reply], ['provisional', {}]);
  seal();
  await time.pass();
  assert.deepEqual([marked, reply.value.status], ['sealed', 200]);
});

test('unknown code fails the seal of an event that has been fired', async (t) => {
  const { site, time, feeds, events } = await subscribed(t);
  site.web.measure('unknown.jar');
  feeds[0].send('data:a\n');
  await time.pass();
  assert.equal(events[0].sporf.verdict.reason, 'measurement-not-allowed');
});

test('a named event goes to its listeners, and a heartbeat to nobody and for no seal', async (t) => {
  const { site, time, stream, feeds, seen } = await subscribed(t);
  stream.addEventListener('price', ({ data }) => seen.push(`price ${data}`));
  feeds[0].send(':\n', 'id:3\n');
  await time.pass();
  assert.deepEqual([site.asked('seals').length, stream.lastEventId], [1, '3']);
  feeds[0].send('event:price\ndata:5\n', 'data\nid:a\0b\n');
  await time.pass();
  assert.deepEqual([seen, stream.lastEventId], [['open', 'price 5', ''], '3']);
});

test('blocks are found wherever the chunks end', async (t) => {
  const { time, feeds, seen } = await subscribed(t);
  const texts = ['日本 🙂', 'x'.repeat(1500), 'z'];
  for (const size of [1, 2, 7, 300, 5000]) {
    const bytes = Buffer.from(texts.map((text) => feeds[0].block(`data:${text}\n`)).join(''));
    for (let at = 0; at < bytes.length; at += size) {
      feeds[0].write(bytes.subarray(at, at + size));
    }
    await time.pass();
    assert.deepEqual(seen.splice(0).slice(-3), texts);
  }
});

test('an end closes the stream with a proof, and nothing after it is read', async (t) => {
  const { time, stream, feeds, seen, closed } = await subscribed(t);
  feeds[0].send('data:a\n');
  feeds[0].end();
  feeds[0].send('data:b\n');
  await time.pass(60_000);
  assert.deepEqual([seen, closed.value.state, stream.readyState], [['open', 'a'], 'sealed', stream.CLOSED]);
  assert.deepEqual([feeds.length, feeds[0].left], [1, true]);
});

for (const how of ['cut', 'fail']) {
  test(`after a ${how} it comes back with a new nonce and the last verified id`, async (t) => {
    const { time, stream, feeds, seen, closed } = await subscribed(t);
    feeds[0].send('id:1\ndata:a\n', 'id:é2\n');
    feeds[0].write(feeds[0].block('id:3\ndata:half\n').slice(0, -1));
    await time.pass();
    feeds[0][how]();
    await time.pass();
    assert.deepEqual([stream.readyState, closed], [stream.CONNECTING, {}]);
    await time.pass(RETRY);
    feeds[1].send('data:b\n');
    await time.pass();
    assert.deepEqual([seen, stream.readyState], [['open', 'a', 'unavailable', 'open', 'b'], stream.OPEN]);
    const [first, second] = feeds.map(({ request }) => request.headers);
    assert.deepEqual([first.get('Last-Event-ID'), second.get('Last-Event-ID')], [null, 'Ã©2']);
    assert.notEqual(first.get('Sporf-Nonce'), second.get('Sporf-Nonce'));
  });
}

test('a gap is reported when the server says so, or when there was no id to go on from', async (t) => {
  const { time, feeds, seen, serve } = await subscribed(t);
  feeds[0].cut();
  await time.pass(RETRY);
  feeds[1].send('id:1\n');
  feeds[1].cut();
  serve({ lost: true });
  await time.pass(RETRY);
  assert.deepEqual(seen, ['open', 'unavailable', 'open, lost', 'unavailable', 'open, lost']);
});

test('a Last-Event-ID that is dropped on the way is noticed', async (t) => {
  const prepare = ({ site }) => {
    site.on.api = (request) => {
      request.headers.delete('Last-Event-ID');
      return new Feed(site, request).response;
    };
  };
  const { seen } = await subscribed(t, { init: { lastEventId: '5' }, prepare });
  assert.deepEqual(seen, ['not-covered']);
});

test('a rejection closes the stream for good, and its event is never fired', async (t) => {
  const { time, stream, feeds, seen, closed, verdicts } = await subscribed(t);
  feeds[0].write(feeds[0].block('id:1\ndata:pay 10\n').replace('10', '99'));
  await time.pass(60_000);
  assert.deepEqual([seen, closed.error.kind, stream.lastEventId], [['open', 'bad-signature'], 'rejected', '']);
  assert.deepEqual([feeds.length, feeds[0].left, verdicts.at(-1)], [1, true, 'bad-signature']);
});

for (const [what, from, to] of [
  ['another field in place of its sporf line', 'sporf: ', 'other: '],
  ['a keyid that is a path', 'keyid="', 'keyid="../'],
  ['a number in quotes', 'seq=0', 'seq="0"'],
]) {
  test(`a block with ${what} is malformed`, async (t) => {
    const { time, feeds, seen } = await subscribed(t);
    feeds[0].write(feeds[0].block('data:a\n').replace(from, to));
    await time.pass();
    assert.deepEqual(seen, ['open', 'malformed']);
  });
}

test('a stream for someone else is rejected', async (t) => {
  const { seen } = await subscribed(t, { init: { subject: 'ada' }, prepare: ({ site }) => (site.subject = 'eve') });
  assert.deepEqual(seen, ['wrong-subject']);
});

test('a stream outlives its keys and epochs', async (t) => {
  const { time, feeds, events, closed } = await subscribed(t);
  for (let beat = 0; beat < 10; beat++) {
    await time.pass(20_000);
    feeds[0].send('data:a\n');
  }
  await time.pass();
  assert.deepEqual([events.map((event) => event.sporf.state), closed], [Array(10).fill('sealed'), {}]);
});

test('an event is as old as it was on its own arrival, however long it then waits here', async (t) => {
  let release;
  const { time, feeds, seen } = await subscribed(t, { prepare: ({ site }) => void (release = stall(site, 'keys')) });
  feeds[0].send('data:a\n');
  await time.pass();
  time.sleep(45_000);
  release();
  await time.pass();
  assert.deepEqual(seen.slice(0, 2), ['open', 'a']);
});

test('an event that was held up on the way is stale', async (t) => {
  const { time, feeds, seen } = await subscribed(t);
  const [first, second] = [feeds[0].block(':\n'), feeds[0].block('data:late\n')];
  await time.pass(20_000);
  feeds[0].write(first);
  await time.pass(20_000);
  feeds[0].write(second);
  await time.pass();
  assert.deepEqual(seen, ['open', 'stale']);
});

test('what waited through a sleep is not fired, and is asked for again', async (t) => {
  const { time, feeds, seen } = await subscribed(t, { init: { lastEventId: '1' } });
  const old = feeds[0].block('id:2\ndata:old\n');
  time.sleep(100_000);
  feeds[0].write(old);
  await time.pass(RETRY);
  assert.deepEqual([seen, feeds[1].request.headers.get('Last-Event-ID')], [['open', 'unavailable', 'open'], '1']);
});

test('silence is a cut, and bytes that end no block do not break it', async (t) => {
  const { time, feeds, seen } = await subscribed(t);
  await time.pass(29_000);
  feeds[0].write('data:');
  await time.pass(999);
  assert.deepEqual(seen, ['open']);
  await time.pass(1);
  assert.deepEqual([seen, feeds[0].left], [['open', 'unavailable'], true]);
});

test('a head that does not come is given up', async (t) => {
  const { site, time, seen } = await subscribed(t, { prepare: ({ site }) => void stall(site, 'api') });
  await time.pass(30_000);
  assert.deepEqual([seen, site.asked('api')[0].signal.aborted], [['unavailable'], true]);
});

test('pauses follow retry, and double up to a limit while nothing comes', async (t) => {
  t.mock.method(Math, 'random', () => 0);
  const { site, time, feeds } = await subscribed(t);
  const [start, seconds] = [Date.now(), []];
  site.on.api = () => (seconds.push((Date.now() - start) / 1000), offLine());
  feeds[0].send('retry:5000\n', 'retry:soon\n', 'retry:9999999999\n');
  feeds[0].cut();
  await time.pass(100_000);
  assert.deepEqual(seconds, [5, 15, 35, 65, 95]);
});

for (const [name, answer, outcome, isFinal] of [
  ["a gateway's 502", () => refuse(502), 'unavailable', false],
  ['a signed 503', (site) => signedRefusal(site, 503), 'unavailable', false],
  ['a signed 403', (site) => signedRefusal(site, 403), 'unavailable', true],
  ['an unsigned 403', () => refuse(403), 'unsigned', true],
  ['a signed response that is no stream', () => undefined, 'unsigned', true],
  ['a redirect', () => refuse(302), 'unavailable', true],
  ['no answer', () => offLine, 'network', false],
]) {
  test(`${name} is ${outcome}, and is ${isFinal ? 'not ' : ''}tried again`, async (t) => {
    const { time, seen, closed } = await subscribed(t, { prepare: ({ site }) => (site.on.api = answer(site)) });
    await time.pass(RETRY);
    assert.deepEqual([seen, 'error' in closed], [isFinal ? [outcome] : [outcome, outcome], isFinal]);
  });
}

test('fetch does not take a stream for a response, or wait for its end', async (t) => {
  const { sporf, feeds } = await subscribed(t);
  await assert.rejects(sporf.fetch(API), { message: /^unsigned: .* only sporf.subscribe/ });
  assert.equal(feeds[1].left, true);
});

test('a POST waits for what it depends on, and is never sent twice', async (t) => {
  let seal;
  const init = async ({ site, sporf }) => {
    const streaming = site.on.api;
    delete site.on.api;
    seal = stall(site, 'seals');
    const after = (await sporf.fetch(API)).sporf;
    site.on.api = streaming;
    return { method: 'POST', body: 'question', after };
  };
  const { time, feeds, seen, closed } = await subscribed(t, { init });
  assert.equal(feeds.length, 0);
  seal();
  await time.pass();
  feeds[0].cut();
  await time.pass(60_000);
  assert.deepEqual([seen, closed.error.sent], [['open', 'unavailable'], true]);
  assert.equal(await feeds[0].request.text(), 'question');
});

test('close and an abort free the connection, and nothing is fired afterwards', async (t) => {
  const leaving = new AbortController();
  const { sporf, time, stream, feeds, seen, closed } = await subscribed(t);
  const other = sporf.subscribe(API, { signal: leaving.signal });
  stream.addEventListener('message', () => stream.close());
  feeds[0].send('data:a\n', 'data:b\n');
  await time.pass();
  leaving.abort();
  assert.deepEqual([await other.closed, await sporf.subscribe(API, { signal: leaving.signal }).closed], [null, null]);
  await time.pass(60_000);
  assert.deepEqual([seen, closed, feeds.map((feed) => feed.left)], [['open', 'a'], { value: null }, [true, true]]);
});

test('an event is bounded', async (t) => {
  const { time, feeds, closed } = await subscribed(t, { options: () => ({ maxBodySize: 1000 }) });
  feeds[0].write('x'.repeat(1001));
  await time.pass();
  assert.match(closed.error.message, /larger than maxBodySize/);
});

test('what waits to be verified is bounded', async (t) => {
  const prepare = ({ site }) => void stall(site, 'keys');
  const { time, feeds } = await subscribed(t, { options: () => ({ maxBodySize: 1000 }), prepare });
  feeds[0].write('\n\n'.repeat(4000));
  await time.pass();
  assert.equal(feeds[0].left, false);
  feeds[0].write('\n\n'.repeat(100));
  await time.pass();
  assert.equal(feeds[0].left, true);
});

test('wrong arguments are named at once', (t) => {
  const { sporf } = stage(t);
  assert.throws(() => sporf.subscribe(API, { after: 'soon' }), /option after/);
  assert.throws(() => sporf.subscribe(API, { headers: { 'Last-Event-ID': '1' } }), /option lastEventId/);
  assert.throws(() => stage(t, () => ({ reportOnly: true })).sporf.subscribe(API), /no report-only mode/);
});
