import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MAX_HELD } from '../../../main/js/client/hold-queue.js';
import { API, offLine, queryOf, refuse, stage, stall, watch } from './stage.js';

/** A response whose seal has not come, and a way to reply to it. */
async function unsealed(t) {
  const staged = stage(t);
  const { site, sporf } = staged;
  const seal = stall(site, 'seals');
  const proof = (await sporf.fetch(API)).sporf;
  const reply = (name, init) =>
    watch(sporf.fetch(`${API}?${name}`, { method: 'POST', body: name, after: proof, ...init }));
  const sent = () => site.asked('api').slice(1).map(queryOf).join('');
  return { ...staged, seal, proof, reply, sent };
}

test('held requests go in order once sealed, each after the answer to the last', async (t) => {
  const { site, time, seal, reply, sent } = await unsealed(t);
  let body;
  reply('a', { body: new ReadableStream({ start: (controller) => (body = controller) }), duplex: 'half' });
  reply('b', { after: [] });
  const last = reply('c');
  await time.pass(1000);
  seal();
  await time.pass(1000);
  assert.equal(sent(), '');
  const answer = stall(site, 'api');
  body.close();
  await time.pass();
  assert.equal(sent(), '?a');
  answer();
  await time.pass();
  assert.equal(sent(), '?a?b?c');
  assert.equal(await last.value.text(), 'helloc');
});

test('a request that depends on nothing is not held', async (t) => {
  const { time, reply, sent } = await unsealed(t);
  reply('a');
  reply('b', { after: undefined });
  await time.pass();
  assert.equal(sent(), '?b');
});

test('a request waits for every proof that it depends on', async (t) => {
  const { site, sporf, time, seal, proof, reply, sent } = await unsealed(t);
  seal();
  await proof.sealed;
  stall(site, 'seals');
  reply('a', { after: [proof, (await sporf.fetch(`${API}?second`)).sporf] });
  await time.pass(1000);
  assert.equal(sent(), '?second');
});

test('on rejection a held request is dropped and handed back, and the line moves on', async (t) => {
  const { site, time, seal, proof, reply, sent } = await unsealed(t);
  const dropped = reply('a');
  const next = reply('b', { after: [] });
  site.web.measure('unknown.jar');
  seal();
  await time.pass();
  const { kind, sent: wasSent, verdict, request } = dropped.error;
  assert.deepEqual(
    [proof.state, kind, wasSent, verdict.reason],
    ['rejected', 'rejected', false, 'measurement-not-allowed'],
  );
  assert.equal(await request.text(), 'a');
  assert.equal(request.headers.has('Sporf-Nonce'), false);
  assert.deepEqual([await next.error.request.text(), sent()], ['b', '']);
});

test('while the proof is unavailable a held request is kept', async (t) => {
  const { site, time, proof, reply, sent, verdicts } = await unsealed(t);
  const kept = reply('a');
  site.on.seals = offLine;
  await time.pass(90_000);
  assert.deepEqual([proof.state, proof.expired, kept, sent()], ['unavailable', false, {}, '']);
  delete site.on.seals;
  await time.pass(10_000);
  assert.equal(kept.value.status, 200);
  assert.deepEqual(verdicts.slice(0, 3), ['provisional', 'unavailable', 'sealed']);
});

test('after a sleep that outlasts the proof, a held request is handed back and can be sent', async (t) => {
  const { site, sporf, time, proof, reply, sent } = await unsealed(t);
  const held = reply('a');
  time.sleep(120_000);
  site.on.seals = refuse(410);
  await time.pass(32_000);
  assert.deepEqual([proof.state, proof.expired, proof.verdict.reason], ['unavailable', true, 'expired']);
  assert.deepEqual([held.error.kind, held.error.sent, sent()], ['expired', false, '']);
  assert.equal(await (await sporf.fetch(held.error.request)).text(), 'helloa');
});

test('after a sleep a seal that the server still has is good', async (t) => {
  const { time, seal, reply } = await unsealed(t);
  const held = reply('a');
  time.sleep(50_000);
  seal();
  await time.pass();
  assert.equal(held.value.status, 200);
});

test('an aborted request leaves the line at once', async (t) => {
  const { time, seal, reply, sent } = await unsealed(t);
  const controller = new AbortController();
  reply('a');
  const aborted = reply('b', { signal: controller.signal });
  reply('c');
  await time.pass();
  controller.abort('enough');
  await time.pass();
  assert.deepEqual([aborted.error, sent()], ['enough', '']);
  seal();
  await time.pass();
  assert.equal(sent(), '?a?c');
});

test('the line is bounded', async (t) => {
  const { time, reply } = await unsealed(t);
  const held = Array.from({ length: MAX_HELD + 1 }, () => reply('a'));
  await time.pass();
  assert.deepEqual(held.at(-2), {});
  assert.equal(await held.at(-1).error.request.text(), 'a');
});

test('what is not a proof is not taken for a sealed one', async (t) => {
  const { time, reply, sent } = await unsealed(t);
  const refused = [
    reply('a', { after: [undefined] }),
    reply('b', { after: new Response() }),
    reply('c', { after: '' }),
  ];
  await time.pass();
  refused.forEach(({ error }) => assert.match(error.message, /option after/));
  assert.equal(sent(), '');
});
