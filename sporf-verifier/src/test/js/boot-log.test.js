import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { BootLog } from '../../main/js/boot/boot-log.js';
import { Logs } from '../../main/js/client/logs.js';
import { BOOT_ENTRY } from '../../main/js/verifier/boot.js';
import { toHex } from '../../main/js/wire/text.js';
import { vector } from './vectors.js';

const HOSTS = new URL('../../../../../shared/hosts/public/', import.meta.url);
const skip = !existsSync(HOSTS) && 'the test data ../shared/hosts/public is absent';
const fileOf = (host) => new URL(`${host}/binary_bios_measurements`, HOSTS);
const read = (host) => new Uint8Array(readFileSync(fileOf(host)));

test("real hosts' boot logs give their manifests' values, or are refused for lack of SHA-256", { skip }, () => {
  const hosts = readdirSync(HOSTS).filter((host) => existsSync(fileOf(host)));
  assert.ok(hosts.length >= 19);
  for (const host of hosts) {
    const { expected } = JSON.parse(readFileSync(new URL(`${host}/MANIFEST.json`, HOSTS), 'utf8'));
    const pcrs = (expected.sha256 ?? expected).pcrs.sha256;
    if (!pcrs) {
      assert.throws(() => new BootLog(read(host)), /no SHA-256 digests/, host);
      continue;
    }
    const log = new BootLog(read(host));
    for (const index of expected.sha256?.event_log.sha256.match ?? Object.keys(pcrs)) {
      assert.equal(toHex(log.pcr(Number(index))), pcrs[index], `${host}, PCR ${index}`);
    }
    if (expected.secure_boot) {
      assert.equal(log.isSecureBoot, expected.secure_boot === 'on', host);
    }
  }
});

test('a damaged boot log is read or refused as malformed', { skip }, () => {
  const whole = read('eventlog-fedora37-sd-boot');
  let refused = 0;
  for (let at = 0; at < whole.length; at += 3) {
    for (const damaged of [whole.subarray(0, at), whole.map((byte, i) => (i === at ? ~byte : byte))]) {
      try {
        new BootLog(damaged);
      } catch (error) {
        assert.equal(error.reason, 'malformed', `at byte ${at}: ${error}`);
        refused++;
      }
    }
  }
  assert.ok(refused > whole.length / 4);
});

test("a boot log is fetched once, and one with another head does not stand for the run's", async () => {
  const logs = new Logs();
  const machine = { key: { machine: 'key' }, baseline: { name: 'shop' } };
  let fetches = 0;
  for (const name of ['other-kernel', 'enrolled', 'enrolled']) {
    const { keyProof, measurements } = JSON.parse(vector(`boots/receipts/${name}`));
    const { run, logs: claims } = keyProof.epoch.attestation;
    const head = new Uint8Array(Buffer.from(claims.boot.head, 'hex'));
    const get = async () => {
      fetches++;
      return new Uint8Array(Buffer.from(measurements[run].boot, 'base64'));
    };
    const log = await logs.replay({ machine, run: 'one', name: 'boot', count: 1, head, baseline: BOOT_ENTRY }, { get });

    assert.deepEqual(log.headAt(1), head);
  }
  assert.equal(fetches, 2);
});
