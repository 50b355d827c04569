import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { ReplayedLog } from '../../main/js/measurement/replayed-log.js';
import { excludes } from '../../main/js/policy/exclude.js';
import { sha256 } from '../../main/js/wire/sha256.js';

const hash = (...parts) => new Uint8Array(createHash('sha256').update(Buffer.concat(parts)).digest());
const EMPTY = new ReplayedLog({ releases: [], required: new Set(['init']), allows: ({ name }) => name !== 'bad' });

function prefixed(...parts) {
  const length = Buffer.alloc(4);
  return parts.flatMap((part) => {
    const bytes = Buffer.from(part);
    length.writeUInt32LE(bytes.length);
    return [...length, ...bytes];
  });
}

const data = (name) => Buffer.from(prefixed('sha256:\0digest', `${name}\0`));
const entry = (bytes) => Buffer.from([...Buffer.alloc(24, 1), ...prefixed('ima-ng', bytes)]);
const log = (...names) => Buffer.concat(names.map((name) => entry(data(name))));
const head = (...names) => names.reduce((before, name) => hash(before, hash(data(name))), new Uint8Array(32));

test("SHA-256 is Node's at every length around its padding", () => {
  for (let length = 0; length < 300; length++) {
    const message = Uint8Array.from({ length }, (_, i) => 31 * i + length);
    assert.deepEqual(sha256(message), hash(message));
  }
});

test('an extended log answers for every count', async () => {
  const names = ['a', 'init', 'b', 'bad', 'c'];
  const longer = await (await EMPTY.plus(log('a', 'init', 'ignored'), 2)).plus(log('b', 'bad', 'c'), 9);

  assert.equal(longer.count, 5);
  for (let count = 0; count <= 5; count++) {
    assert.deepEqual(longer.headAt(count), head(...names.slice(0, count)));
    assert.equal(longer.firstMissing(count), count < 2 ? 'init' : undefined);
    assert.equal(longer.firstRefused(count)?.name, count < 4 ? undefined : 'bad');
  }
});

test('one extension leaves no trace in another', async () => {
  const start = await EMPTY.plus(log('a'), 1);
  await start.plus(log('init', 'bad'), 3);
  const other = await start.plus(log('b', 'c'), 3);

  assert.deepEqual([start.count, other.firstRefused(3), other.firstMissing(3)], [1, undefined, 'init']);
  assert.deepEqual(other.headAt(3), head('a', 'b', 'c'));
});

for (const [fields, complaint] of [
  [prefixed(':\0digest', 'a\0'), /algorithm/],
  [prefixed('sha256:\0digest', 'a'), /zero byte/],
  [[...data('a'), 1], /cut short/],
  [data('a'.repeat(1 << 20)), /limit/],
]) {
  test(`an entry is malformed: ${complaint.source}`, () => assert.rejects(EMPTY.plus(entry(fields), 1), complaint));
}

test('timers run while 100,000 entries are replayed', async (t) => {
  const bytes = Buffer.concat(Array(100_000).fill(log('a')));
  let turns = 0;
  const timer = setInterval(() => turns++, 0);
  t.after(() => clearInterval(timer));

  assert.equal((await EMPTY.plus(bytes, 100_000)).count, 100_000);
  assert.ok(turns > 1);
});

test('an exclude matches whole names, segment by segment', () => {
  assert.ok(excludes('/opt/*.log', '/opt/a.log'));
  assert.ok(excludes('/var/**', '/var/log/a'));
  for (const name of ['/opt/a/b.log', '/opt/a.logs', '/opt/axlog', 'x/opt/a.log']) {
    assert.ok(!excludes('/opt/*.log', name), name);
  }
  assert.ok(!excludes('/var/**', '/var/../bin/sh'));
});

test('a pattern that would keep a RegExp busy for ever ends', () => {
  assert.ok(!excludes(`${'**a'.repeat(50)}b`, 'a'.repeat(4096)));
});
