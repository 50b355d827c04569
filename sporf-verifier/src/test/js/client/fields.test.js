import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createSporf } from '../../../main/js/client/index.js';
import { Feed, subscribed } from '../stream/feed.js';
import { API, refuse, stage } from './stage.js';

const ADA = { Authorization: 'Bearer ada' };

const outcomeOf = (promise) =>
  promise.then(
    () => 'passed',
    (error) => error.verdict.reason ?? error.verdict.verdict,
  );

function change(headers, fields) {
  Object.entries(fields).forEach(([name, value]) => (value === null ? headers.delete(name) : headers.set(name, value)));
}

/** The request as it arrives after a hop has set these fields, and dropped those that are null. */
function changed(request, fields) {
  const copy = request.clone();
  change(copy.headers, fields);
  return copy;
}

function changeRequests(site, fields) {
  site.on.api = (request) => site.echo(changed(request, fields));
}

function changeResponses(site, fields) {
  site.on.api = async (request, honestly) => {
    const { body, headers } = await honestly();
    change(headers, fields);
    return new Response(body, { headers, statusText: 'Call this number' });
  };
}

/** A page's Request drops a cookie. */
function inAPage(t) {
  const { Request } = globalThis;
  t.after(() => (globalThis.Request = Request));
  globalThis.Request = class extends Request {
    constructor(input, init) {
      super(input, init);
      this.headers.delete('cookie');
    }
  };
}

for (const [name, set, hop, expected] of [
  ['a swapped Authorization', ADA, { Authorization: 'Bearer bob' }, 'wrong-subject'],
  ['a swapped cookie', { Cookie: 'user=ada' }, { Cookie: 'user=bob' }, 'wrong-subject'],
  ['an added cookie', {}, { Cookie: 'user=bob' }, 'wrong-subject'],
  ['an added API key', {}, { 'X-Api-Key': 'bob' }, 'wrong-subject'],
  ['a swapped token of any name', { 'X-Session': 'ada' }, { 'X-Session': 'bob' }, 'wrong-request'],
  ['a changed If-Match', { 'If-Match': '"1"' }, { 'If-Match': '*' }, 'wrong-request'],
  ['a stripped If-Match', { 'If-Match': '"1"' }, { 'If-Match': null }, 'wrong-request'],
  ['an added If-None-Match', {}, { 'If-None-Match': '*' }, 'wrong-request'],
  ['an added override', {}, { 'X-HTTP-Method-Override': 'DELETE' }, 'wrong-request'],
]) {
  test(`${name} is ${expected}, is named, and passes once it is exempt`, async (t) => {
    const [field] = Object.keys(hop);
    const { site, sporf } = stage(t);
    const init = { method: 'PUT', body: 'a', headers: set, subject: null };
    assert.equal(await outcomeOf(sporf.fetch(API, init)), 'passed');
    changeRequests(site, hop);

    const message = new RegExp(`^${expected}: .*${field.toLowerCase()} .*exemptFields`);
    await assert.rejects(sporf.fetch(API, init), { kind: 'rejected', message });
    const lenient = createSporf({ policy: site.policy(), fetch: site.fetch, exemptFields: [field] });
    assert.equal(await outcomeOf(lenient.fetch(API, init)), 'passed');
  });
}

test('a changed request is named, although its refusal is for no one', async (t) => {
  const { site, sporf } = stage(t, () => ({ subject: 'ada' }));
  changeRequests(site, { 'If-Match': '*' });
  assert.equal(await outcomeOf(sporf.fetch(API, { headers: { 'If-Match': '"1"' } })), 'wrong-request');
});

test('a hop cannot take the binding away, or put its own in', async (t) => {
  const { site, sporf } = stage(t);
  await sporf.fetch(API, { headers: { Authorization: 'Bearer bob' } });
  const bobs = Object.fromEntries([...site.asked('api')[0].headers].filter(([name]) => name !== 'sporf-nonce'));

  changeRequests(site, { 'Sporf-Bind': null, Authorization: null });
  assert.equal(await outcomeOf(sporf.fetch(API, { headers: ADA })), 'not-covered');
  changeRequests(site, bobs);
  assert.equal(await outcomeOf(sporf.fetch(API, { headers: ADA })), 'bad-signature');
  assert.equal(await outcomeOf(sporf.fetch(API)), 'bad-signature');
});

test('only what the caller set is bound, under a new salt that is not the nonce', async (t) => {
  const { site, sporf } = stage(t);
  const exempt = { traceparent: 'a', 'If-None-Match': '"1"' };
  await sporf.fetch(API, { headers: exempt });
  await sporf.fetch(API, { method: 'POST', body: 'a' });
  await sporf.fetch(API, { headers: { ...ADA, ...exempt, 'Content-Type': 'a/b' } });
  await sporf.fetch(API, { method: 'PUT', body: 'a', headers: exempt });

  const sent = site.asked('api').map(({ headers }) => headers);
  assert.deepEqual([...sent[0].keys()], ['if-none-match', 'sporf-nonce', 'traceparent']);
  assert.deepEqual(
    sent.map((headers) => headers.get('Sporf-Bind')?.match(/[a-z-]+(?=";d)/g)),
    [undefined, undefined, ['authorization', 'content-type'], ['if-none-match']],
  );
  const [salt, nextSalt] = sent.slice(2).map((headers) => headers.get('Sporf-Bind-Salt'));
  assert.notEqual(salt, nextSalt);
  assert.ok(!sent[2].get('Sporf-Nonce').includes(salt));
});

test('a request with too many fields is not sent', async (t) => {
  const { sporf } = stage(t);
  const many = (length) => ({ headers: Array.from({ length }, (_, i) => [`x-${i}`, 'a']) });
  await sporf.fetch(API, many(128));
  await assert.rejects(sporf.fetch(API, many(129)), { sent: false, message: /128 fields/ });
});

test('a server that binds nothing passes only while the caller sets no field', async (t) => {
  const { site, sporf } = stage(t);
  site.binds = false;
  await sporf.fetch(API, { method: 'POST', body: 'a' });
  await assert.rejects(sporf.fetch(API, { headers: ADA }), /not-covered: .*authorization.*Upgrade/);
});

test('a hop cannot answer for a server that binds nothing', async (t) => {
  const { site, sporf } = stage(t);
  site.binds = false;
  changeResponses(site, { 'Sporf-Unbound': 'fields=()' });
  assert.equal(await outcomeOf(sporf.fetch(API)), 'not-covered');
  changeResponses(site, { 'Sporf-Bind': 'fields=()' });
  assert.equal(await outcomeOf(sporf.fetch(API)), 'not-covered');
});

for (const [name, options, init, expected] of [
  ['nobody is named', {}, {}, 'wrong-subject'],
  ['a function names nobody', { subject: () => null }, {}, 'wrong-subject'],
  ["a request's function names nobody", { subject: null }, { subject: () => undefined }, 'wrong-subject'],
  ['only customary fields are bound', {}, { headers: { Accept: 'a/b', 'If-Match': '*' } }, 'wrong-subject'],
  ['the credential is exempt', { exemptFields: ['authorization'] }, { headers: { ...ADA, A: 'b' } }, 'wrong-subject'],
  ['the credential is bound', {}, { headers: ADA }, 'passed'],
  ['the user is named', { subject: 'ada' }, {}, 'passed'],
  ['the client accepts anyone', { subject: null }, {}, 'passed'],
  ['the request accepts anyone', {}, { subject: null }, 'passed'],
]) {
  test(`a response for a user, where ${name}: ${expected}`, async (t) => {
    const { site, sporf } = stage(t, () => options);
    site.subject = 'ada';
    assert.equal(await outcomeOf(sporf.fetch(API, init)), expected);
  });
}

for (const credential of ['Cookie', 'Authorization']) {
  test(`in a page, the browser's ${credential} needs a named user`, async (t) => {
    inAPage(t);
    const { site, sporf } = stage(t);
    const headers = { 'X-CSRF-Token': 'a' };
    changeRequests(site, { [credential]: 'ada' });
    await sporf.fetch(API, { headers });

    site.subject = 'ada';
    await sporf.fetch(API, { headers, subject: 'ada' });
    const message = new RegExp(`wrong-subject: .*${credential.toLowerCase()}.*subject: null`);
    await assert.rejects(sporf.fetch(API, { headers }), message);
  });
}

test("in a page, an Authorization that the page set is not the browser's", async (t) => {
  inAPage(t);
  const { site, sporf } = stage(t, () => ({ subject: null }));
  changeRequests(site, { Authorization: 'Bearer bob' });
  assert.equal(await outcomeOf(sporf.fetch(API, { headers: ADA })), 'wrong-subject');
});

test('report-only mode binds nothing, and reports a user who was not named', async (t) => {
  const { site, sporf } = stage(t, () => ({ reportOnly: true }));
  const report = async (init) => outcomeOf((await sporf.fetch(API, { headers: ADA, ...init })).sporf.sealed);
  site.subject = 'ada';
  assert.deepEqual([await report({ subject: 'ada' }), await report()], ['passed', 'wrong-subject']);
  assert.deepEqual([...site.asked('api')[0].headers.keys()], ['authorization']);
});

test("a stream binds its caller's fields, and not its own", async (t) => {
  const { feeds, seen } = await subscribed(t, { init: { headers: ADA, lastEventId: '7' } });
  assert.match(feeds[0].request.headers.get('Sporf-Bind'), /^fields=\("authorization";d=:\S+:\)$/);
  assert.deepEqual(seen, ['open']);
});

test('a stream for a changed request closes', async (t) => {
  const prepare = ({ site }) =>
    (site.on.api = (request) => new Feed(site, changed(request, { Authorization: 'Bearer bob' })).response);
  const { seen, closed } = await subscribed(t, { init: { headers: ADA }, prepare });
  assert.deepEqual([seen, closed.error.kind], [['wrong-subject'], 'rejected']);
});

test('a stream for a user who was not named closes', async (t) => {
  const { seen } = await subscribed(t, { prepare: ({ site }) => (site.subject = 'ada') });
  assert.deepEqual(seen, ['wrong-subject']);
});

test('a response and its clones have the verified fields, their own length, and no status text', async (t) => {
  const { site, sporf } = stage(t);
  site.fields = { etag: '"1"', link: '</caf\xe9>' };
  changeResponses(site, { 'X-Total-Count': '999', 'Content-Length': '999', 'Content-Encoding': 'br' });
  const response = await sporf.fetch(API);

  const { fields } = response.sporf.details;
  const covered = ['content-type', 'sporf-bind', 'sporf-unbound', 'unencoded-digest'];
  assert.deepEqual(Object.keys(fields).sort(), [...covered, 'etag', 'link'].sort());
  assert.deepEqual([fields.etag, fields.link], ['"1"', '</caf\xe9>']);
  for (const { headers, statusText } of [response, response.clone().clone()]) {
    assert.deepEqual([Object.fromEntries(headers), statusText], [{ ...fields, 'content-length': '5' }, '']);
  }
});

for (const [name, hop, expected] of [
  ['changed', { 'X-Total-Count': '999' }, /digest-mismatch: .*x-total-count.*exemptFields/],
  ['dropped', { 'X-Total-Count': null }, /digest-mismatch: .*x-total-count/],
  ['given another salt', { 'Sporf-Bind-Salt': 'a'.repeat(32) }, /digest-mismatch/],
  ['without its salt', { 'Sporf-Bind-Salt': null }, /malformed: Sporf-Bind-Salt/],
  ['without its binding', { 'Sporf-Bind': null }, /bad-signature/],
]) {
  test(`a response's field that is ${name} is rejected`, async (t) => {
    const { site, sporf } = stage(t);
    site.fields = { 'x-total-count': '3' };
    changeResponses(site, hop);
    await assert.rejects(sporf.fetch(API), expected);
  });
}

test('a changed exempt field is dropped, and an ETag is restored or rejected', async (t) => {
  const { site, sporf } = stage(t, () => ({ exemptFields: ['Link'] }));
  const given = async () => {
    const { headers } = await sporf.fetch(API);
    return Object.keys(site.fields).map((name) => headers.get(name));
  };
  site.fields = { etag: '"1"', 'last-modified': 'then', link: '</a>' };
  changeResponses(site, { Link: '</b>' });
  assert.deepEqual(await given(), ['"1"', 'then', null]);
  for (const ETag of ['W/"1"', '"1--gzip"', 'W/"1-br"']) {
    changeResponses(site, { ETag });
    assert.deepEqual(await given(), ['"1"', 'then', '</a>']);
  }
  for (const hop of [{ ETag: '"2"' }, { ETag: null }, { 'Last-Modified': 'now' }]) {
    changeResponses(site, hop);
    await assert.rejects(given(), /digest-mismatch/);
  }
});

test('passUnverified hands over the fields that it names, which do not count as verified', async (t) => {
  const { site, sporf } = stage(t, () => ({ passUnverified: ['X-Cache', 'Set-Cookie', 'ETag'] }));
  site.fields = { etag: '"1"' };
  changeResponses(site, { 'X-Cache': 'hit', 'Set-Cookie': 'a=b', Age: '1', ETag: 'W/"1"' });
  const { headers, sporf: proof } = await sporf.fetch(API);
  assert.deepEqual(
    ['X-Cache', 'Set-Cookie', 'Age', 'ETag'].map((name) => headers.get(name)),
    ['hit', 'a=b', null, '"1"'],
  );
  assert.equal(proof.details.fields['x-cache'], undefined);
});

test('a list of fields is an array of names', () => {
  for (const option of ['exemptFields', 'passUnverified']) {
    for (const value of ['X-A', {}, [1], ['X-A: 1'], ['']]) {
      assert.throws(() => createSporf({ policy: {}, [option]: value }), new RegExp(`TypeError.*${option}`));
    }
  }
  assert.throws(() => createSporf({ policy: {}, passUnverified: ['Content-Length'] }), /content-length/);
});

for (const status of [501, 502, 503, 504, 505]) {
  const expected = status === 501 || status === 505 ? 'rejected' : 'unavailable';
  test(`an unsigned ${status} is ${expected}`, async (t) => {
    const { site, sporf } = stage(t);
    const reporting = createSporf({ policy: site.policy(), fetch: site.fetch, reportOnly: true });
    site.on.api = refuse(status);
    const reported = async () => (await reporting.fetch(API)).sporf.sealed;
    for (const attempt of [() => sporf.fetch(API), () => sporf.fetchStatic([API]), reported]) {
      await assert.rejects(attempt, ({ kind, verdict }) => kind === expected && verdict.verdict === expected);
    }
  });
}
