import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createSporf, verifyReceipt } from '../../main/js/sporf.js';
import { receiptFields } from '../../main/js/verifier/receipt-fields.js';
import { Site } from './client/site.js';
import { API } from './client/stage.js';
import { vector } from './vectors.js';

const policy = vector('policy');
const receipt = vector('receipts/no-seal-yet');
const PROVISIONAL = { until: 'provisional' };

for (const [name, expected] of Object.entries(JSON.parse(vector('expected')))) {
  test(`${name} is ${expected}, as text and as an object`, async () => {
    const text = vector(`receipts/${name}`);
    const verdict = await verifyReceipt(text, policy, PROVISIONAL);

    assert.equal(verdict.reason ?? verdict.verdict, expected);
    assert.deepEqual(await verifyReceipt(JSON.parse(text), JSON.parse(policy), PROVISIONAL), verdict);
  });
}

test('a HEAD that was turned into a GET is named, and no other fault is blamed on that', async () => {
  const turned = JSON.parse(vector('receipts/head-turned-into-get'));
  assert.match((await verifyReceipt(turned, policy)).detail, /turned this HEAD into a GET/);

  turned.request.url += '&more';
  assert.match((await verifyReceipt(turned, policy)).detail, /sporf\.public-url/);
});

test('an answer to a request without a nonce is named', async () => {
  assert.match((await verifyReceipt(vector('receipts/nonce-not-covered'), policy)).detail, /without a nonce/);
});

test('a byte-order mark is skipped', async () => {
  assert.equal((await verifyReceipt(`\uFEFF${receipt}`, `\uFEFF${policy}`, PROVISIONAL)).verdict, 'provisional');
});

test('what is no receipt is malformed, and throws nothing', async () => {
  const cycle = {};
  cycle.self = cycle;
  for (const thing of [undefined, null, 1, 1n, [], cycle, '', '{"a":"\\', '['.repeat(100_000), `${receipt} 1`]) {
    assert.equal((await verifyReceipt(thing, policy)).reason, 'malformed');
  }
});

for (const [change, complaint] of [
  [(p) => (p.version = 3), /version 3 is newer/],
  [(p) => (p.version = 0), /version: expected 1/],
  [(p) => (p.maxAge = 5), /unknown field "maxAge"/],
  [(p) => (p.maxAgeSeconds = 0), /maxAgeSeconds: expected from 1/],
  [(p) => (p.machines[0].origin = []), /machines\[0\]\.origin: unknown field/],
  [(p) => (p.machines[0].origins = ['https://*.example']), /is not an origin/],
  [(p) => (p.machines[0].origins = ['https://shop.example:0']), /port/],
  [(p) => (p.machines[0].baseline = 'constructor'), /unknown baseline "constructor"/],
  [(p) => (p.machines[0].root = 'hsm'), /unknown root "hsm"/],
  [(p) => (p.machines[0].attestationKey = 'AAAA'), /machines\[0\]\.attestationKey: .* not a DER/],
  [(p) => p.machines.push(p.machines[0]), /already listed/],
  [(p) => (p.baselines.shop.pcr = {}), /unknown field "pcr"/],
  [(p) => (p.baselines.shop.ima.require = []), /unknown field "require"/],
  [(p) => (p.baselines.shop.ima.digests.a = ['sha256:00']), /64 hex digits, not 2/],
  [(p) => (p.baselines.shop.pcrs['07'] = []), /PCR's number/],
]) {
  test(`a bad policy throws: ${complaint.source}`, async () => {
    const changed = JSON.parse(policy);
    change(changed);

    await assert.rejects(verifyReceipt(receipt, changed), { name: 'PolicyError', message: complaint });
  });
}

test('a policy may be written as people paste it', async () => {
  const pasted = JSON.parse(policy);
  const [web] = pasted.machines;
  web.attestationKey = `-----BEGIN PUBLIC KEY-----\r\n${web.attestationKey}\r\n-----END PUBLIC KEY-----\r\n`;
  web.origins = [' HTTPS://Shop.Example:443/ '];
  pasted.baselines.shop.pcrs[7] = [`0x${pasted.baselines.shop.pcrs[7][0].toUpperCase()}`];

  assert.equal((await verifyReceipt(receipt, pasted, PROVISIONAL)).verdict, 'provisional');
});

test('__proto__ is a name like any other', async () => {
  const renamed = policy.replaceAll('"shop"', '"__proto__"');

  assert.equal((await verifyReceipt(receipt, renamed, PROVISIONAL)).verdict, 'provisional');
});

test('a receipt without a seal is unavailable, unless a provisional verdict is asked for', async () => {
  const { verdict, reason, attestedAt } = await verifyReceipt(receipt, policy);

  assert.deepEqual([verdict, reason, attestedAt], ['unavailable', null, null]);
  assert.equal((await verifyReceipt(vector('receipts/get'), policy)).verdict, 'sealed');
});

test('a wrong option throws', async () => {
  for (const options of [{ until: 'Sealed' }, { now: NaN }, { now: '2027' }]) {
    await assert.rejects(verifyReceipt(receipt, policy, options), TypeError);
  }
});

/** A receipt of a live exchange, whose parts are each dated so many milliseconds ahead. */
async function record({ created = 0, keyProof = 0, seal = 0 }) {
  const site = new Site();
  const get = async (resource, ahead) => {
    site.epochAge = -ahead;
    return (await site.fetch(new URL(resource, API))).json();
  };
  const sporf = createSporf({ policy: site.policy(), fetch: site.fetch });
  await sporf.fetch(API, { headers: { 'X-Session': 'secret' } });
  const [request] = site.asked('api');
  site.fields = { 'x-next-session': 'secret' };
  site.skew = created;
  const response = await site.echo(request);
  const exchange = {
    request: { fields: new Map(request.headers) },
    response: { fields: new Map([...response.headers, ['set-cookie', 'secret']]) },
  };
  const headers = receiptFields(exchange);
  const keyId = response.headers.get('signature-input').match(/keyid="(.*?)"/)[1];
  const log = (host) => [host.run, { application: Buffer.concat(host.log).toString('base64') }];
  const written = {
    version: 1,
    request: { method: 'GET', url: API, headers: headers.request },
    response: { status: 200, headers: headers.response, body: btoa(await response.text()) },
    keyProof: await get(`/sporf/v1/keys/${keyId}`, keyProof - created),
    seal: await get(response.headers.get('x-attest-url'), seal - created),
    measurements: Object.fromEntries([site.web, site.clock].map(log)),
  };
  const salts = [request, response].map((message) => message.headers.get('sporf-bind-salt'));
  return { written, salts, trusted: site.policy() };
}

test('a receipt verifies without a salt or a bound value', async () => {
  const { written, salts, trusted } = await record({});

  assert.equal((await verifyReceipt(written, trusted)).verdict, 'sealed');
  assert.ok(written.request.headers['sporf-bind'] && written.response.headers['sporf-bind']);
  assert.doesNotMatch(JSON.stringify(written), new RegExp(['secret', ...salts].join('|')));
});

for (const part of ['created', 'keyProof', 'seal']) {
  test(`a receipt whose ${part} is more than 5 s ahead is stale`, async (t) => {
    const now = Date.parse('2026-01-01T12:00:00Z');
    t.mock.method(Date, 'now', () => now);
    const { written, trusted } = await record({ [part]: 6000 });

    assert.equal((await verifyReceipt(written, trusted)).reason, 'stale');
    assert.equal((await verifyReceipt(written, trusted, { now: now + 999 })).reason, 'stale');
    assert.equal((await verifyReceipt(written, trusted, { now: now + 1000 })).verdict, 'sealed');
  });
}

test("a static file's receipt that is more than 5 s ahead is stale", async () => {
  const file = JSON.parse(vector('static/receipts/file'));
  const now = file.staticProof.epoch.time.unixMillis - 5000;

  assert.equal((await verifyReceipt(file, vector('static/policy'), { now })).verdict, 'sealed');
  assert.equal((await verifyReceipt(file, vector('static/policy'), { now: now - 1 })).reason, 'stale');
});
