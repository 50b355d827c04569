import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createSporf } from '../../../main/js/client/index.js';
import { hash } from './host.js';
import { API, offLine, refuse, stage, stall, watch } from './stage.js';

test('a response is provisional, then sealed', async (t) => {
  const { site, sporf, verdicts } = stage(t);
  const seal = stall(site, 'seals');
  const { fetch } = sporf;
  const response = await fetch(API);
  assert.equal(response.sporf.state, 'provisional');
  assert.equal(response.clone().sporf, response.sporf);
  assert.equal(await response.text(), 'hello');
  seal();
  assert.equal((await response.sporf.sealed).machine, 'web');
  assert.deepEqual(verdicts, ['provisional', 'sealed']);
  assert.deepEqual(response.sporf.details.measurements, { application: 1 });
  assert.equal(response.sporf.details.fields['content-type'], 'text/plain');
});

test('every kind of body is sent as the bytes that were digested', async (t) => {
  const { site, sporf } = stage(t);
  const form = new FormData();
  form.set('file', new Blob(['text']));
  for (const body of ['text', form, new Blob(['text']), new Blob(['text']).stream(), new URLSearchParams('a=text')]) {
    await sporf.fetch(new Request(API, { method: 'POST', body, duplex: 'half' }));
    const sent = site.asked('api').at(-1);
    const bytes = Buffer.from(await sent.arrayBuffer());
    assert.match(bytes.toString(), /text/);
    assert.equal(sent.headers.get('Content-Digest'), `sha-256=:${hash(bytes).toString('base64')}:`);
  }
});

test('a changed body is rejected', async (t) => {
  const { site, sporf, verdicts } = stage(t);
  site.on.api = async (request, honestly) => new Response('other', await honestly());
  await assert.rejects(sporf.fetch(API), { name: 'SporfError', kind: 'rejected', sent: true, status: 200 });
  assert.deepEqual(verdicts, ['digest-mismatch']);
});

test('a replayed response is rejected', async (t) => {
  const { site, sporf, verdicts } = stage(t);
  let first;
  site.on.api = async (request, honestly) => (first ??= await honestly()).clone();
  await sporf.fetch(API).then((response) => response.sporf.sealed);
  await assert.rejects(sporf.fetch(API), { kind: 'rejected' });
  assert.equal(verdicts.at(-1), 'bad-signature');
});

test('a request may expect another subject than the client does, or none', async (t) => {
  const { site, sporf } = stage(t, () => ({ subject: () => 'ada' }));
  site.subject = 'bob';
  await assert.rejects(sporf.fetch(API), /wrong-subject/);
  assert.equal((await sporf.fetch(API, { subject: 'bob' })).sporf.details.subject, 'bob');
  assert.equal((await sporf.fetch(API, { subject: null })).status, 200);
});

test('a machine that may not speak for the origin is rejected', async (t) => {
  const { sporf } = stage(t, (site) => {
    const policy = site.policy();
    policy.machines[0].origins = ['https://shop.example'];
    return { policy };
  });
  await sporf.fetch(API);
  await assert.rejects(sporf.fetch('https://other.example/api/a'), /wrong-origin/);
});

test('a scheme that the policy does not list is rejected', async (t) => {
  const { sporf } = stage(t, (site) => ({ policy: { ...site.policy(), schemes: ['ed25519'] } }));
  await assert.rejects(sporf.fetch(API), /scheme-not-allowed/);
});

test('proofs are never fetched from another origin', async (t) => {
  const { site, sporf } = stage(t);
  site.on.api = async (request, honestly) => {
    const response = await honestly();
    response.headers.set('X-Attest-URL', `https://other.example${response.headers.get('X-Attest-URL')}`);
    return response;
  };
  await assert.rejects(sporf.fetch(API), /malformed/);
  assert.deepEqual(site.asked('keys'), []);
});

test('a request that failed on the way may have been sent, and is not sent again', async (t) => {
  const { site, sporf, time } = stage(t);
  site.on.api = offLine;
  await assert.rejects(sporf.fetch(API, { method: 'POST' }), { kind: 'network', sent: true });
  await time.pass(60_000);
  assert.equal(site.asked('api').length, 1);
});

test('a redirect is returned only to whoever asks for it, and then has to be signed', async (t) => {
  const { site, sporf } = stage(t);
  site.on.api = refuse(302, {}, { Location: '/login' });
  await assert.rejects(sporf.fetch(API), { kind: 'unavailable', sent: true, message: /redirect/ });
  assert.equal(site.asked('api')[0].redirect, 'manual');
  await assert.rejects(sporf.fetch(API, { redirect: 'manual' }), /unsigned/);
});

test('an unsigned stream is refused without being read', async (t) => {
  const { site, sporf } = stage(t);
  const cancel = t.mock.fn();
  site.on.api = () => new Response(new ReadableStream({ cancel }));
  await assert.rejects(sporf.fetch(API), /unsigned/);
  assert.equal(cancel.mock.callCount(), 1);
});

test('bodies are bounded', async (t) => {
  const { sporf } = stage(t, () => ({ maxBodySize: 4 }));
  await assert.rejects(sporf.fetch(API), { kind: 'unavailable', sent: true, message: /larger than 4/ });
  await assert.rejects(sporf.fetch(API, { method: 'PUT', body: '12345' }), { sent: false, message: /larger than 4/ });
});

test("an abort is the signal's own reason, also while a proof is awaited", async (t) => {
  const { site, sporf, time, verdicts } = stage(t);
  const release = stall(site, 'keys');
  const controller = new AbortController();
  const [aborted, other] = [watch(sporf.fetch(API, { signal: controller.signal })), watch(sporf.fetch(API))];
  await time.pass();
  controller.abort('enough');
  await time.pass();
  assert.equal(aborted.error, 'enough');
  assert.deepEqual(verdicts, []);
  release();
  await time.pass();
  assert.equal(other.value.status, 200);
  assert.equal(site.asked('keys').length, 1);
});

test('without WebCrypto nothing is sent, and the error says where it exists', async (t) => {
  const { site, sporf } = stage(t);
  t.mock.getter(globalThis, 'crypto', () => ({}));
  await assert.rejects(sporf.fetch(API), { kind: 'unavailable', sent: false, message: /HTTPS/ });
  assert.deepEqual(site.asked('api'), []);
});

test('a callback that throws costs no response', async (t) => {
  const logged = t.mock.method(console, 'error', () => {});
  const { sporf } = stage(t, () => ({ onVerdict: () => assert.fail('broken') }));
  await sporf.fetch(API).then((response) => response.sporf.sealed);
  assert.ok(logged.mock.callCount() > 0);
});

test('a wrong option is named', () => {
  assert.throws(() => createSporf({}), /policy/);
  assert.throws(() => createSporf({ policy: {}, subjcet: 'ada' }), /subjcet/);
  assert.throws(() => createSporf({ policy: {}, reportOnly: 'false' }), /reportOnly/);
});

test('an element shows the state of the proof that marked it last', async (t) => {
  const { site, sporf, time } = stage(t);
  const element = new Map();
  Object.assign(element, { setAttribute: element.set, removeAttribute: element.delete });
  const sealed = (await sporf.fetch(API)).sporf;
  await sealed.sealed;
  site.on.seals = offLine;
  sporf.mark(element, (await sporf.fetch(API)).sporf);
  await time.pass();
  assert.equal(element.get('data-sporf'), 'unavailable');
  sporf.mark(element, sealed);
  await time.pass(3_600_000);
  assert.equal(element.get('data-sporf'), 'sealed');
  sporf.mark(element, null);
  assert.equal(element.size, 0);
});
