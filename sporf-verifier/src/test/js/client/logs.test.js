import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Logs } from '../../../main/js/client/logs.js';
import { mismatch } from '../../../main/js/verifier/attestation.js';
import { hash, Host, join } from './host.js';

/** Before an entry's template data: its PCR, its template's hash and name, and a length. */
const HEADER = 38;

/** Replays the list of these files on a machine, in a new run. It gives the ranges that had to be fetched. */
async function visit(logs, machine, files, server = 'https://shop.example/sporf/v1/') {
  const host = new Host(files[0]);
  files.slice(1).forEach((file) => host.measure(file));
  const claim = {
    machine: { key: { machine }, baseline: { name: 'any' } },
    run: host.run,
    name: 'ima',
    count: files.length,
    head: host.log.reduce((head, entry) => hash(head, hash(entry.subarray(HEADER))), Buffer.alloc(32)),
    baseline: { allows: () => true, required: new Set(), releases: [] },
  };
  const ranges = [];
  const get = async (resource) => {
    const [from, to] = resource.match(/from=(\d+)&to=(\d+)/).slice(1);
    ranges.push(`${from}-${to}`);
    return join(...host.log.slice(from, to));
  };
  const log = await logs.replay(claim, { base: server, get });
  assert.equal(mismatch(claim, log), undefined);
  assert.equal(log.count, files.length, 'no entry is kept that this quote did not count');
  return ranges;
}

test("a kernel's list is fetched once for a host's runs and its time authority", async () => {
  const logs = new Logs();
  assert.deepEqual(await visit(logs, 'web', 'abc'.split('')), ['0-3']);
  assert.deepEqual(await visit(logs, 'time', 'ab'.split('')), []);
  assert.deepEqual(await visit(logs, 'web', 'abcde'.split('')), ['3-5']);
  assert.deepEqual(await visit(logs, 'other', 'abcdef'.split(''), 'https://other.example/sporf/v1/'), ['0-6']);
});

test('after a reboot, no entry is fetched twice and none of the old is believed', async () => {
  const logs = new Logs();
  await visit(logs, 'web', 'abc'.split(''));
  assert.deepEqual(await visit(logs, 'web', 'axcde'.split('')), ['3-5', '0-3']);
  assert.deepEqual(await visit(logs, 'web', 'ay'.split('')), ['0-2']);
});
