import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { openFile, SporfError } from '../../main/js/sporf.js';
import { vector } from './vectors.js';

const FILES = JSON.parse(vector('files/files'));
const BLOCK = 4096;

const cases = (name) => Object.entries(JSON.parse(vector(`files/${name}`)));
const hash = (...parts) => parts.reduce((digest, part) => digest.update(part), createHash('sha256')).digest();
const contentOf = (size, from = 0) => new Uint8Array(size).map((_, i) => (from + i) % 251);
const chunks = (all, n) => Array.from({ length: Math.ceil(all.length / n) }, (_, i) => all.slice(i * n, (i + 1) * n));
const readAll = async (stream) => new Uint8Array(await new Response(stream).arrayBuffer());

function treeOf(content) {
  const stored = [];
  let tier = chunks(content, BLOCK).map((block) => hash(Buffer.of(0, 6), block));
  for (let height = 0; tier.length > 1; height++) {
    stored.push(...(height % 8 === 0 ? tier : []));
    tier = chunks(tier, 2).map(([left, right]) => (right ? hash(Buffer.of(1), left, right) : left));
  }
  return Buffer.concat(stored);
}

function changed(bytes, at) {
  return at === undefined ? bytes : bytes.map((byte, i) => (i === at ? byte ^ 1 : byte));
}

function signed(metadata, { status = 200, sealed = Promise.resolve() } = {}) {
  const response = new Response(typeof metadata === 'string' ? metadata : JSON.stringify(metadata), { status });
  return Object.assign(response, { sporf: { sealed, details: { url: 'https://shop.example/api/file' } } });
}

function serve(content, tree) {
  return (url, { headers }) => {
    const [first, last] = headers.Range.match(/\d+/g).map(Number);
    return new Response((url.endsWith('.tree') ? tree : content).slice(first, last + 1), { status: 206 });
  };
}

async function outcome(step) {
  try {
    await step();
    return 'verified';
  } catch (error) {
    assert.ok(error instanceof SporfError, error);
    return error.verdict.reason ?? error.kind;
  }
}

for (const [name, { body, minRevision, expected }] of cases('metadata')) {
  test(`metadata: ${name}`, async () => {
    assert.equal(await outcome(() => openFile(signed(body), { minRevision })), expected);
  });
}

for (const [name, { metadata, index, offset, length, proof, expected }] of cases('blocks')) {
  test(`a block with its proof: ${name}`, async () => {
    const file = await openFile(signed(metadata));
    const verify = () => file.verifyBlock(index, contentOf(length, offset), Buffer.from(proof, 'base64'));
    assert.equal(await outcome(verify), expected);
  });
}

for (const [name, { file, index, changeContentAt, changeTreeAt, expected }] of cases('mirrors')) {
  test(`a block from a mirror: ${name}`, async () => {
    const { metadata, treeSha256 } = FILES[file];
    const content = contentOf(metadata.size);
    const tree = treeOf(content);
    assert.equal(hash(tree).toString('hex'), treeSha256);
    const fetch = serve(changed(content, changeContentAt), changed(tree, changeTreeAt));
    const opened = await openFile(signed(metadata), { fetch });
    const read = async () => assert.deepEqual(await opened.readBlock(index), chunks(content, BLOCK)[index]);
    assert.equal(await outcome(read), expected);
  });
}

const { metadata } = FILES['five-blocks'];
const content = contentOf(metadata.size);
const honest = serve(content, treeOf(content));

/** Opens the file with a mirror for each handler, under the handler's name. */
async function open(handlers, options) {
  const faults = [];
  const asked = [];
  const fetch = async (url, init) => {
    asked.push(url);
    return handlers[new URL(url).pathname.split('/')[1]](url, init);
  };
  const mirrors = Object.keys(handlers).map((name) => `/${name}`);
  const onFault = (fault) => faults.push(fault);
  const file = await openFile(signed(metadata), { mirrors, fetch, onFault, ...options });
  return { file, faults, blocksFrom: (name) => asked.filter((url) => url.match(`/${name}/.*bin$`)).length };
}

test('metadata counts only once it is sealed, and with status 200', async () => {
  await assert.rejects(openFile(signed(metadata, { sealed: Promise.reject(new Error('no seal')) })), /no seal/);
  await assert.rejects(openFile(new Response(JSON.stringify(metadata))), /from sporf.fetch/);
  assert.equal(await outcome(() => openFile(signed(metadata, { status: 404 }))), 'unavailable');
});

test('wrong arguments are refused', async () => {
  await assert.rejects(openFile(signed(metadata), { minRevision: NaN }), TypeError);
  await assert.rejects(openFile(signed(metadata), { mirrors: ['ftp://mirror.example/'] }), TypeError);
  await assert.rejects(openFile(signed(metadata), { timeout: 0 }), TypeError);
  for (const index of [5, -1, 0.5]) {
    await assert.rejects((await open({ honest })).file.readBlock(index), RangeError);
  }
});

test("a block's proof holds for no index but its own whole number", async () => {
  const { length, proof } = Object.fromEntries(cases('blocks'))['block-0'];
  const file = await openFile(signed(metadata));
  for (const index of [0.5, -1, null]) {
    const verify = () => file.verifyBlock(index, contentOf(length), Buffer.from(proof, 'base64'));
    assert.equal(await outcome(verify), 'not-included');
  }
});

test('metadata is UTF-8', async () => {
  const body = Buffer.from(JSON.stringify({ ...metadata, name: 'caf\u00e9' }), 'latin1');
  const response = Object.assign(new Response(body), { sporf: signed(metadata).sporf });
  assert.equal(await outcome(() => openFile(response)), 'malformed');
});

test('a mirror gets no credentials, and may not redirect', async () => {
  const seen = new Set();
  const watched = (url, init) => (seen.add(`${init.credentials} ${init.redirect}`), honest(url, init));
  await (await open({ watched })).file.readBlock(0);
  assert.deepEqual([...seen], ['omit error']);
});

test('a mirror that answers a later range with the start of the file has failed, and not lied', async () => {
  const start = () => new Response(content.slice(0, BLOCK), { headers: { 'Content-Length': BLOCK } });
  const { file, faults } = await open({ bad: (url, init) => (url.endsWith('.tree') ? honest(url, init) : start()) });
  assert.equal(await outcome(() => file.readBlock(1)), 'unavailable');
  assert.match(faults[0].detail, /ignores Range/);
});

test('a kept block must have the length that the metadata implies', async () => {
  const file = await openFile(signed({ ...metadata, size: metadata.size + 1 }), {
    fetch: serve(contentOf(metadata.size + 1), treeOf(content)),
  });
  await assert.rejects(file.stream({ resume: new Blob([content]) }).pipeTo(new WritableStream()), /block 4/);
});

test('a stream takes blocks from several mirrors', async () => {
  const { file, faults, blocksFrom } = await open({ one: honest, two: honest });
  assert.deepEqual(await readAll(file.stream()), content);
  assert.deepEqual(faults, []);
  assert.equal(blocksFrom('one') + blocksFrom('two'), 5);
  assert.ok(blocksFrom('one') > 0 && blocksFrom('two') > 0);
});

test('an empty file needs no mirror', async () => {
  const file = await openFile(signed(FILES.empty.metadata), { mirrors: [] });
  assert.deepEqual(await readAll(file.stream()), new Uint8Array());
});

const endless = () => new ReadableStream({ pull: (controller) => controller.enqueue(new Uint8Array(BLOCK)) });
for (const [name, bad, lied, detail] of [
  ['lies', serve(contentOf(metadata.size, 1), treeOf(contentOf(metadata.size, 1))), true, /signed root/],
  ['is dead', () => Promise.reject(new TypeError('fetch failed')), false, /fetch failed/],
  ['hangs', () => new Promise(() => {}), false, /within 100 ms/],
  ['ignores Range', () => new Response(content), false, /ignores Range/],
  ['never ends', () => new Response(endless(), { status: 206 }), false, /larger than/],
  ['stops short', () => new Response('a', { status: 206 }), false, /fewer bytes/],
]) {
  test(`a mirror that ${name} is named, and another is used`, async () => {
    const { file, faults } = await open({ bad, honest }, name === 'hangs' ? { timeout: 100 } : {});
    assert.deepEqual(await readAll(file.stream()), content);
    assert.deepEqual([faults[0].mirror, faults[0].lied], ['https://shop.example/bad/', lied]);
    assert.match(faults[0].detail, detail);
  });
}

test('a stream fails at a block that nobody has, and resumes with what verifies', async () => {
  const first = await open({ bad: serve(changed(content, 3 * BLOCK), treeOf(content)) });
  const got = [];
  const saving = new WritableStream({ write: (block) => void got.push(block) });
  await assert.rejects(first.file.stream().pipeTo(saving), /not-included.*shop.example\/bad\/ lied: block 3/);
  assert.deepEqual(got, chunks(content, BLOCK).slice(0, 3));

  got[1] = changed(got[1], 0);
  const second = await open({ honest });
  assert.deepEqual(await readAll(second.file.stream({ resume: new Blob(got) })), content);
  assert.equal(second.blocksFrom('honest'), 3);
});

test('a mirror that fails once is asked again, and one without the file is not', async () => {
  let calls = 0;
  const flaky = (url, init) => (calls++ === 0 ? new Response('', { status: 503 }) : honest(url, init));
  assert.deepEqual(await (await open({ flaky })).file.readBlock(4), content.slice(4 * BLOCK));

  const { file, faults } = await open({ bare: () => new Response('', { status: 404 }) });
  assert.equal(await outcome(() => file.readBlock(0)), 'unavailable');
  assert.equal(faults.length, 1);
});
