import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { createSporf } from '../../../main/js/sporf.js';
import { vector } from '../vectors.js';

const FILE = 'https://shop.example/app.js';
const PROOF = '/sporf/v1/static?path=/app.js';
const policy = vector('static/policy');

/** A server that answers from a vector, and a client whose clock is that far past its epoch. */
function stage(t, { name = 'file', later = 0, attestUrl = PROOF, onFile = (file) => file, ...options } = {}) {
  const { response, staticProof, measurements } = JSON.parse(vector(`static/receipts/${name}`));
  t.mock.method(Date, 'now', () => staticProof.epoch.time.unixMillis + later);
  const asked = { static: [], measurements: [], file: [] };
  const fetch = async (input, init) => {
    const request = new Request(input, init);
    const [, kind = 'file', run, log] = request.url.match(/\/sporf\/v1\/(\w+)\/?(\w*)\/?(\w*)/) ?? [];
    asked[kind].push(request);
    if (kind === 'file') {
      const headers = { ...response.headers, 'x-attest-url': attestUrl };
      return onFile(new Response(Buffer.from(response.body, 'base64'), { headers }), request);
    }
    return kind === 'static' ? Response.json(staticProof) : new Response(Buffer.from(measurements[run][log], 'base64'));
  };
  return { asked, sporf: createSporf({ policy, fetch, ...options }) };
}

const reasonOf = (promise) => promise.then(assert.fail, (error) => error.verdict.reason);

test('fetch gives a static file sealed, and shows only its type as covered', async (t) => {
  const response = await stage(t).sporf.fetch(FILE);

  assert.equal(response.sporf.state, 'sealed');
  assert.deepEqual(Object.keys(response.sporf.details.fields), ['content-type']);
  assert.equal(await response.text(), 'start();');
});

test('a static file is given with its type and length, and nothing that a hop added', async (t) => {
  const onFile = ({ body, headers }) =>
    new Response(body, { headers: [...headers, ['X-Total-Count', '999']], statusText: 'Call this number' });
  const { sporf } = stage(t, { onFile, later: -5000 });

  for (const { headers, statusText } of [await sporf.fetch(FILE), ...(await sporf.fetchStatic([FILE]))]) {
    assert.deepEqual([...headers.keys(), statusText], ['content-length', 'content-type', '']);
  }
});

test('fetchStatic sends no nonce, expects no subject, and asks for 128 paths at a time', async (t) => {
  const { sporf, asked } = stage(t, { subject: 'ada' });

  assert.equal((await sporf.fetchStatic(Array(129).fill(FILE))).length, 129);

  assert.equal(asked.static.length, 2);
  assert.ok(asked.file.every((request) => request.cache === 'default' && !request.headers.has('Sporf-Nonce')));
  assert.equal(await reasonOf(sporf.fetch(FILE)), 'wrong-subject');
});

test('a file that is not in the tree is fetched once more, past the caches', async (t) => {
  const { sporf, asked } = stage(t, { name: 'content-changed' });

  assert.equal(await reasonOf(sporf.fetchStatic([FILE])), 'not-included');
  assert.deepEqual(
    asked.file.map((request) => request.cache),
    ['default', 'no-cache'],
  );
});

for (const [situation, reason] of [
  [{ later: 28_001 }, 'stale'],
  [{ later: -5001 }, 'stale'],
  [{ attestUrl: 'https://other.example/sporf/v1/static' }, 'malformed'],
  [{ attestUrl: `/sporf/v1/seals/${'0'.repeat(32)}?leaf=1` }, 'unsigned'],
]) {
  test(`${JSON.stringify(situation)} is ${reason}`, async (t) => {
    assert.equal(await reasonOf(stage(t, situation).sporf.fetchStatic([FILE])), reason);
  });
}

test('a tree ages until the last file of its batch arrives', async (t) => {
  const onFile = async (file, request) => {
    if (request.url.endsWith('?late')) {
      await nextTurn();
      const late = Date.now() + 28_001;
      Date.now.mock.mockImplementation(() => late);
    }
    return file;
  };

  assert.equal(await reasonOf(stage(t, { onFile }).sporf.fetchStatic([FILE, `${FILE}?late`])), 'stale');
});

test('each application is asked for its own files', async (t) => {
  const onFile = (file, request) => {
    file.headers.set('x-attest-url', new URL(request.url).search.slice(1) + PROOF);
    return file;
  };
  const { sporf, asked } = stage(t, { onFile });

  await sporf.fetchStatic([FILE, `${FILE}?/other`]);

  assert.deepEqual(
    asked.static.map((request) => request.url),
    [`https://shop.example${PROOF}`, `https://shop.example/other${PROOF}`],
  );
});

test("a proof's name in a fragment locates nothing", async (t) => {
  await assert.rejects(stage(t, { attestUrl: '/#/sporf/v1/static' }).sporf.fetchStatic([FILE]), /path ends in/);
});

test('long paths take more requests', async (t) => {
  const { sporf, asked } = stage(t, { name: 'path-longest' });

  await sporf.fetchStatic(Array(6).fill(`https://shop.example/${'a'.repeat(1023)}`));

  assert.equal(asked.static.length, 2);
});

test('fetchStatic follows no redirect, and takes no answer that came through one', async (t) => {
  const { sporf, asked } = stage(t, { onFile: (file) => Object.defineProperty(file, 'redirected', { value: true }) });

  await assert.rejects(sporf.fetchStatic([FILE]), /redirect/);
  assert.equal(asked.file[0].redirect, 'manual');
});

test('fetchStatic sends nothing that it could not verify, and reads no more than maxBodySize', async (t) => {
  const { sporf, asked } = stage(t, { maxBodySize: 7 });

  await assert.rejects(sporf.fetchStatic(FILE), /a list of URLs/);
  await assert.rejects(sporf.fetchStatic([FILE], { method: 'POST' }), /with GET/);
  await assert.rejects(sporf.fetchStatic([FILE], { mode: 'no-cors' }), /no-cors/);
  assert.deepEqual(asked.file, []);
  await assert.rejects(sporf.fetchStatic([FILE]), /larger than/);
});

test('in report-only mode a changed file is given, and reported', async (t) => {
  const [response] = await stage(t, { name: 'content-changed', reportOnly: true }).sporf.fetchStatic([FILE]);

  assert.equal(await response.text(), 'steal();');
  assert.equal(await reasonOf(response.sporf.sealed), 'not-included');
});
