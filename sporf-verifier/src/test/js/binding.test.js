import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as binding from '../../main/js/http/binding.js';
import { API, stage } from './client/stage.js';
import { vector } from './vectors.js';

const vectors = JSON.parse(vector('bindings'));

const SALT = '0123456789abcdef';
const DIGEST = ':AAAAAAAAAAAAAAAAAAAAAA==:';

test('fields, as Headers joins their lines, are bound as the vectors say', () => {
  for (const { salt, fields, binding: expected } of vectors.digests) {
    const headers = new Headers(Object.entries(fields).flatMap(([name, lines]) => lines.map((line) => [name, line])));
    const values = new Map(Object.keys(fields).map((name) => [name, headers.get(name) ?? undefined]));
    assert.equal(binding.writeBind(salt, values), expected);
  }
});

for (const [kind, names] of Object.entries(vectors.kinds)) {
  test(`the fields of the kind ${kind}`, () => {
    for (const name of names) {
      assert.equal(binding.isCredential(name), kind === 'credential', name);
      assert.equal(binding.isCustomary(name) && !binding.isExempt(name, 'PUT'), kind === 'customary', name);
      assert.equal(binding.isExempt(name, 'PUT'), kind === 'exempt', name);
      const isExemptOnReads = vectors.kinds.exemptOnReads.includes(name);
      assert.equal(binding.isExempt(name, 'GET'), kind === 'exempt' || isExemptOnReads, name);
    }
  });
}

for (const { name, bound, setOnly, unbound, exempt, madeFor, subject, anySubject, expected } of vectors.steps) {
  const headers = [...bound, ...(setOnly ?? [])].map((field) => [field, '1']);
  const init = { method: 'PUT', headers, subject: anySubject ? null : subject };

  test(setOnly ? `${name}: sporf.js sends no such request` : `${name}: ${expected}`, async (t) => {
    const { site, sporf, verdicts } = stage(t, () => ({ exemptFields: exempt }));
    Object.assign(site, { subject: madeFor, binds: unbound !== null, unboundIn: () => unbound });
    await sporf.fetch(API, init).catch(() => {});

    if (setOnly) {
      assert.deepEqual([...binding.readBind(site.asked('api')[0].headers.get('Sporf-Bind')).keys()], setOnly);
    } else {
      assert.equal(verdicts[0], expected);
    }
  });
}

test('what is written is read', () => {
  const fields = new Map(Object.entries({ 'if-match': '"7"', authorization: 'Bearer a' }));
  const digests = [...fields].map(([name, value]) => [name, binding.digestOf(SALT, name, value)]);
  assert.deepEqual([...binding.readBind(binding.writeBind(SALT, fields))], digests);
  assert.deepEqual(binding.readUnbound('fields=("cookie" "if-match")'), ['cookie', 'if-match']);
});

test('a list that breaks a rule is malformed', () => {
  const many = (count) => `fields=(${Array.from({ length: count }, (_, i) => `"x-${i}";d=${DIGEST}`).join(' ')})`;
  assert.equal(binding.readBind(many(128)).size, 128);
  for (const field of [...vectors.malformed, many(129), 'fields=("a";d=1)', `fields=("";d=${DIGEST})`]) {
    assert.throws(() => binding.readBind(field), { reason: 'malformed' }, field);
  }
});

test('a damaged list is read or is malformed, and nothing else', () => {
  const whole = `fields=("authorization";d=${DIGEST} "if-match";d=${DIGEST})`;
  for (let at = 0; at < whole.length; at++) {
    for (const put of ['', ...'"();:= ,\\A\xe9']) {
      try {
        const read = binding.readBind(whole.slice(0, at) + put + whole.slice(at + 1));
        assert.ok([...read].every(([name, digest]) => binding.isFieldName(name) && atob(digest).length === 16));
      } catch (failure) {
        assert.equal(failure.reason, 'malformed');
      }
    }
  }
});

test('a salt is 16 to 64 characters of base64url', () => {
  assert.equal(binding.readSalt(SALT), SALT);
  for (const salt of [undefined, SALT.slice(1), 'a'.repeat(65), `${SALT}+`]) {
    assert.throws(() => binding.readSalt(salt), { reason: 'malformed' });
  }
});
