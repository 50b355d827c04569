import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { parseChallenge, solutionOf } from '../../main/js/puzzle/challenge.js';
import { createSporf } from '../../main/js/sporf.js';
import { Rejection } from '../../main/js/wire/rejection.js';
import { ORIGIN, Site } from './client/site.js';

const VECTORS = JSON.parse(readFileSync(new URL('../../../../sporf-core/src/test/vectors/puzzles.json', import.meta.url)));
const API = `${ORIGIN}/api/a`;
const POST = { method: 'POST', body: '!' };
const NEVER = new AbortController().signal;
const Q_AT = 36;

const bytesOf = (field) => Buffer.from(field.split(':')[1], 'base64');
const fieldOf = (bytes) => `challenge=:${bytes.toString('base64')}:`;
const puzzleOf = (bits) => fieldOf(bytesOf(VECTORS.cases[0].puzzle).fill(bits, Q_AT, Q_AT + 1));
const demand = (puzzle) => new Response('{}', { status: 429, headers: { 'Sporf-Puzzle': puzzle } });
const guard = (request, honestly) => (request.headers.has('Sporf-Solution') ? honestly() : demand(puzzleOf(8)));

function stage(on, options = {}) {
  const site = new Site();
  site.on = on;
  return { site, sporf: createSporf({ policy: site.policy(), fetch: site.fetch, ...options }) };
}

test('it solves the shared vectors', async () => {
  const solutions = VECTORS.cases.map(({ puzzle, clientNonce }) =>
    solutionOf(parseChallenge(puzzle), NEVER, Buffer.from(clientNonce, 'hex')),
  );
  assert.deepEqual(
    await Promise.all(solutions),
    VECTORS.cases.map(({ aura }) => aura),
  );
});

test('it refuses the malformed vectors, and a field that is too long', () => {
  for (const field of [...VECTORS.malformedPuzzles, `${puzzleOf(1)}, a=${'b'.repeat(2048)}`]) {
    assert.throws(() => parseChallenge(field), Rejection, field);
  }
  assert.equal(parseChallenge(`later=1, ${puzzleOf(32)}`).bits, 32);
});

test('a changed challenge is refused, or read as its bytes say', () => {
  const outcomes = new Set();
  for (let seed = 0; seed < 2000; seed++) {
    const [at, value, cut] = createHash('sha256').update(String(seed)).digest();
    const whole = bytesOf(puzzleOf(8));
    whole[at % whole.length] = value;
    const bytes = cut < 32 ? whole.subarray(0, cut) : whole;
    const lengths = [0, 20, 32, 37, 49].map((start) => whole.readUInt32BE(start)).join();
    const inRange = whole[24] < 128 && whole[Q_AT] <= 32 && whole.readBigUInt64BE(41) < 2 ** whole[Q_AT];
    const isValid = bytes === whole && lengths === '16,8,1,8,32' && inRange;
    outcomes.add(isValid);
    if (isValid) {
      const { nonce, bits, tag } = parseChallenge(fieldOf(bytes));
      assert.deepEqual([...nonce, bits, ...tag], [...whole.subarray(4, 20), whole[Q_AT], ...whole.subarray(53)]);
    } else {
      assert.throws(() => parseChallenge(fieldOf(bytes)), Rejection, `seed ${seed}`);
    }
  }
  assert.equal(outcomes.size, 2);
});

test('a POST is repeated unchanged, and its proofs are paid for too', async () => {
  const { site, sporf } = stage({ api: guard, keys: guard, seals: guard, measurements: guard }, { maxPuzzleBits: 8 });
  const response = await sporf.fetch(API, POST);

  assert.equal(await response.text(), 'hello!');
  assert.equal((await response.sporf.sealed).verdict, 'sealed');
  const [first, second, ...more] = site.asked('api').map((request) => Object.fromEntries(request.headers));
  assert.deepEqual(second, { ...first, 'sporf-solution': second['sporf-solution'] });
  assert.deepEqual(more, []);
});

for (const [what, init, api, requests, message] of [
  ['endless puzzles for a GET', {}, () => demand(puzzleOf(1)), 4, /yet another puzzle after 3 solved$/],
  ['endless puzzles for a POST', POST, () => demand(puzzleOf(1)), 2, /after 1 solved. Whether .* is not known/],
  ['a puzzle above the limit', {}, () => demand(puzzleOf(9)), 1, /9 bits, above the limit of 8.*maxPuzzleBits/],
  ['a malformed puzzle', {}, () => demand('challenge=:AAAA:'), 1, /does not parse/],
  ['a refused solution', POST, (request) => guard(request, () => Response.json({}, { status: 403 })), 2, /403.*not known/],
]) {
  test(`${what}: unavailable`, async () => {
    const { site, sporf } = stage({ api }, { maxPuzzleBits: 8 });
    await assert.rejects(sporf.fetch(API, init), { kind: 'unavailable', sent: true, message });
    assert.equal(site.asked('api').length, requests);
  });
}

test("a puzzle that is added to the application's own signed 429 is not answered", async () => {
  const { site, sporf } = stage({
    api(request) {
      const headers = { 'unencoded-digest': `sha-256=:${createHash('sha256').digest('base64')}:` };
      site.signHead(request, headers, { status: 429 });
      return new Response(null, { status: 429, headers: { ...headers, 'Sporf-Puzzle': puzzleOf(1) } });
    },
  });
  assert.equal((await sporf.fetch(API, POST)).status, 429);
  assert.equal(site.asked('api').length, 1);
});

test('a 503 for a proof that has been paid for is waited out', async () => {
  const answers = [() => demand(puzzleOf(1)), () => new Response('', { status: 503, headers: { 'Retry-After': '0' } })];
  const { sporf } = stage({ seals: (request, honestly) => (answers.shift() ?? honestly)() });
  const { sporf: proof } = await sporf.fetch(API);
  await new Promise((resolve) => proof.addEventListener('change', resolve));
  assert.equal(proof.state, 'sealed');
});

test('a hard puzzle is searched on another thread, holds up no easy one, and stops on an abort', async (t) => {
  const { site, sporf } = stage({ api: () => demand(puzzleOf(32)) }, { maxPuzzleBits: 32 });
  const trialsHere = t.mock.method(Math, 'clz32');
  const stop = new AbortController();
  const fetching = sporf.fetch(API, { signal: stop.signal });
  while (site.asked('api').length === 0) {
    await nextTurn();
  }
  await solutionOf(parseChallenge(puzzleOf(12)), NEVER);
  stop.abort('enough');

  await assert.rejects(fetching, (reason) => reason === 'enough');
  assert.equal(trialsHere.mock.callCount(), 0);
});

test('the limit must be a number of bits', () => {
  for (const maxPuzzleBits of [-1, 33, 1.5, NaN, '8']) {
    assert.throws(() => stage({}, { maxPuzzleBits }), { name: 'TypeError', message: /maxPuzzleBits/ });
  }
});
