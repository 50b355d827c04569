import assert from 'node:assert/strict';
import { test } from 'node:test';
import { envelope } from '../published/signing.js';
import { newKey, spki } from './host.js';
import { ORIGIN } from './site.js';
import { API, stage } from './stage.js';

const BLOG = 'https://blog.example';
const keys = { strict: newKey(), lax: newKey(), blog: newKey() };

/** A site of which the policy lists neither machine. */
function certifiedSite(t, options = {}) {
  const issuer = (name, origin, baseline, timeBaseline) => {
    const publicKey = spki(keys[name]).toString('base64');
    return { name, publicKey, origins: [origin], baseline, timeBaseline, root: 'tpm', maxLifetimeSeconds: 9000 };
  };
  const issuers = [
    issuer('strict', ORIGIN, 'web', 'time'),
    issuer('lax', ORIGIN, 'any', 'any'),
    issuer('blog', BLOG, 'any', 'any'),
  ];
  const staged = stage(t, (site) => {
    const baselines = { ...site.policy().baselines, any: { application: { excludes: ['**'] } } };
    return { policy: { version: 2, machines: [], issuers, baselines }, ...options };
  });
  const certify = (role, by) => {
    const host = role === 'web' ? staged.site.web : staged.site.clock;
    const { origins, baseline, timeBaseline } = issuers.find(({ name }) => name === by);
    const now = Math.floor(Date.now() / 1000);
    const terms = { origins, baseline: role === 'web' ? baseline : timeBaseline };
    const payload = { ...host.machine(role), ...terms, notBefore: now - 4000, notAfter: now + 4000 };
    const certificate = envelope('application/vnd.sporf.machine+json', payload, [keys[by]]);
    host.attest = (...quoted) => ({ ...Object.getPrototypeOf(host).attest.apply(host, quoted), certificate });
  };
  certify('web', 'strict');
  certify('time', 'strict');
  return { ...staged, certify, sealed: async () => (await staged.sporf.fetch(API)).sporf.sealed };
}

test("a time key of another origin's issuer proves no key", async (t) => {
  const { sporf, certify } = certifiedSite(t);
  certify('time', 'blog');
  await assert.rejects(sporf.fetch(API), /wrong-origin/);
});

for (const role of ['web', 'time']) {
  test(`a ${role} certificate of another origin's issuer seals nothing`, async (t) => {
    const { sporf, certify, sealed } = certifiedSite(t);
    assert.equal((await sealed()).issuer, 'strict');
    certify(role, 'blog');
    const provisional = await sporf.fetch(API);
    await assert.rejects(provisional.sporf.sealed, /wrong-origin/);
  });
}

test("a log is appraised under each certificate's own baseline", async (t) => {
  const { site, certify, sealed } = certifiedSite(t);
  site.web.measure('plug-in.jar');
  certify('web', 'lax');
  assert.equal((await sealed()).issuer, 'lax');
  certify('web', 'strict');
  await assert.rejects(sealed(), /measurement-not-allowed/);
});

test("a certified time server does not correct the device's clock", async (t) => {
  const { site, sporf } = certifiedSite(t, { timeUrl: 'https://clock.example' });
  site.skew = 3_600_000;
  await assert.rejects(sporf.fetch(API), /only certified/);
});
