import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Evidence } from '../../main/extension/background/evidence.js';
import { writeReceipt } from '../../main/extension/background/receipt.js';
import { createSporf, verifyReceipt } from '../../main/js/sporf.js';
import { parseTarget } from '../../main/js/http/target.js';
import { matchesRoute, readRequiredSource } from '../../main/js/sources/required.js';
import { readDocument } from '../../main/js/wire/json.js';
import { hash } from './client/host.js';
import { ORIGIN, Site } from './client/site.js';
import { API, refuse, stage, stall } from './client/stage.js';

const STOCK = 'https://stock.internal';
const routes = JSON.parse(readFileSync(new URL('../vectors/sources/routes.json', import.meta.url), 'utf8'));

/** A gateway that calls one back end for each response, and relays its proofs. */
function chain(t) {
  const stock = new Site();
  const { site, time } = stage(t);
  const terms = { origin: STOCK, more: '', requiredSources: [], stockBaseline: stock.web.baseline() };
  const policy = () => {
    const own = site.policy();
    const ofStock = [
      { ...stock.web.machine('web'), name: 'stock-1', baseline: 'stock', origins: [STOCK] },
      { ...stock.clock.machine('time'), name: 'clock-2' },
    ];
    const baselines = { ...own.baselines, stock: terms.stockBaseline };
    return { version: 2, machines: [...own.machines, ...ofStock], requiredSources: terms.requiredSources, baselines };
  };
  site.on.sources = (request) => stock.fetch(request.url.replace('/sources/stock', ''));
  site.on.api = (request) => {
    const answer = {};
    const base = stock.signHead(new Request(`${STOCK}/items`), answer);
    const signature = Buffer.from(answer.signature.split(':')[1], 'base64');
    const item =
      `"${terms.origin}";via="stock";key=${answer['signature-input'].match(/keyid=(".*?")/)[1]};` +
      `leaf=${answer['x-attest-url'].split('=')[1]};hash=:${hash([0, 2], hash(base), signature).toString('base64')}:`;
    const headers = {
      'unencoded-digest': `sha-256=:${hash('hello').toString('base64')}:`,
      'content-type': 'text/plain',
      'sporf-sources': `list=(${item}${terms.more})`,
    };
    site.signHead(request, headers);
    return new Response('hello', { headers });
  };
  const client = (options) => createSporf({ policy: async () => policy(), fetch: site.fetch, ...options });
  return { site, stock, time, terms, policy, client };
}

const reasonOf = (promise) => promise.then(assert.fail, ({ verdict }) => verdict.reason ?? verdict.verdict);

test('a response is sealed only when its source is, whose seal is asked for beside its own', async (t) => {
  const { site, stock, time, client } = chain(t);
  const [own, ofStock] = [stall(site, 'seals'), stall(stock, 'seals')];
  const sporf = client();
  const proof = (await sporf.fetch(API)).sporf;
  await time.pass();
  assert.equal(stock.asked('seals').length, 1);
  own();
  await time.pass();
  assert.equal(proof.state, 'provisional');
  ofStock();
  assert.deepEqual((await proof.sealed).sources, [
    { origin: STOCK, machine: 'stock-1', release: null, verdict: 'sealed', reason: null, sources: [] },
  ]);
  await (await sporf.fetch(API)).sporf.sealed;
  assert.equal(stock.asked('keys').length, 1);
});

test('unknown code in a source rejects the response, naming its machine', async (t) => {
  const { stock, client } = chain(t);
  stock.web.measure('unknown.jar');
  const { verdict } = await client().fetch(API).catch((error) => error);
  assert.match(verdict.detail, /^the source https:\/\/stock\.internal \(stock-1\): .*unknown\.jar/);
  assert.equal(verdict.sources[0].reason, 'measurement-not-allowed');
});

test('a rejected source does not put its gateway in doubt', async (t) => {
  const { stock, policy, client } = chain(t);
  stock.web.measure('unknown.jar');
  const sporf = client({ policy: policy() });
  const server = sporf.server(API);
  const deliver = () => sporf.fetch(API).catch((error) => error.delivery);
  assert.deepEqual([await deliver(), await deliver(), server.state], ['unknown', 'unknown', 'ok']);
});

test('a key that passed for one origin counts for no other', async (t) => {
  const { terms, client } = chain(t);
  const sporf = client();
  await (await sporf.fetch(API)).sporf.sealed;
  terms.origin = 'https://bank.internal';
  assert.equal(await reasonOf(sporf.fetch(API)), 'wrong-origin');
});

test('a call that failed never passes, and a forgotten seal has expired', async (t) => {
  const { stock, terms, client } = chain(t);
  stock.on.seals = refuse(410);
  assert.equal(await reasonOf((await client().fetch(API)).sporf.sealed), 'expired');
  terms.more = ';failed=rejected';
  assert.equal(await reasonOf(client().fetch(API)), 'source-rejected');
  terms.more = ';failed=unavailable';
  assert.equal(await reasonOf(client().fetch(API)), 'unavailable');
});

test('the policy that cures the seal judges the source again', async (t) => {
  const { site, terms, time, client } = chain(t);
  const release = stall(site, 'seals');
  const { sealed } = (await client().fetch(API)).sporf;
  await time.pass(2000);
  site.web.measure('next.jar');
  terms.stockBaseline = { application: { digests: {} } };
  release();
  const failure = sealed.catch((error) => error);
  await time.pass(4000);
  assert.match((await failure).message, /measurement-not-allowed: the source .*stock-1/);
});

test('a rule holds on-line', async (t) => {
  const { terms, client } = chain(t);
  terms.requiredSources = [{ origin: ORIGIN, path: '/api/*', sources: [STOCK, 'https://depot.internal'] }];
  assert.equal(await reasonOf(client().fetch(API)), 'source-missing');
});

test("the extension's receipt holds its source", async (t) => {
  const { site, policy, client } = chain(t);
  t.mock.method(globalThis, 'fetch', site.fetch);
  const evidence = new Evidence();
  let wire;
  const answer = site.on.api;
  site.on.api = (request) => (wire = { request, response: answer(request) }).response;
  await (await client({ fetch: evidence.fetch }).fetch(API)).sporf.sealed;
  const fields = new Map(wire.response.headers);
  const proofsAt = (base, keyId, leaf) => ({
    base,
    keyProof: evidence.keyProof(base, keyId),
    seal: evidence.seal({ base, run: keyId.split('.')[0], leaf }),
  });
  const base = `${ORIGIN}/sporf/v1/`;
  const own = proofsAt(base, fields.get('signature-input').match(/keyid="(.*?)"/)[1], fields.get('x-attest-url').split('=')[1]);
  const source = proofsAt(`${base}sources/stock/`, ...fields.get('sporf-sources').match(/key="(.*?)";leaf=(\d+)/).slice(1));
  const exchange = {
    request: { method: 'GET', target: parseTarget(API), fields: new Map(wire.request.headers) },
    response: { status: 200, fields },
  };

  const receipt = await writeReceipt(
    { setting: { policy: JSON.stringify(policy()) }, settings: { fetchProof: site.fetch }, verifier: { policies: {} } },
    { url: API, exchange, body: Buffer.from('hello'), proofs: { ...own, sources: [source] } },
  );

  assert.equal((await verifyReceipt(receipt, policy())).sources[0].verdict, 'sealed');
});

test('a route matches under every spelling', () => {
  const read = (path) => readRequiredSource(readDocument({ origin: ORIGIN, path, sources: [STOCK] })).path;
  for (const [pattern, { matches, others }] of Object.entries(routes.patterns)) {
    assert.deepEqual([...matches, ...others].filter((path) => matchesRoute(read(pattern), path)), matches);
  }
  routes.refused.forEach((pattern) => assert.throws(() => read(pattern), /is not a pattern/));
});
