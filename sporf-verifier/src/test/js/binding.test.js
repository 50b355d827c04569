import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as binding from '../../main/js/http/binding.js';
import { hash, str } from './client/host.js';

const SALT = '0123456789abcdef';
const DIGEST = ':AAAAAAAAAAAAAAAAAAAAAA==:';

test("a digest is of the value's bytes on the wire, and an absent field is empty", () => {
  const expected = (bytes) => hash(str('sporf-bind-1'), str(SALT), str('x-a'), str(bytes)).toString('base64', 0, 16);
  assert.equal(binding.digestOf(SALT, 'x-a', 'caf\xe9'), expected([99, 97, 102, 0xe9]));
  assert.equal(binding.digestOf(SALT, 'x-a', undefined), expected([]));
});

test('what is written is read', () => {
  const fields = new Map(Object.entries({ 'if-match': '"7"', authorization: 'Bearer a' }));
  const digests = [...fields].map(([name, value]) => [name, binding.digestOf(SALT, name, value)]);
  assert.deepEqual([...binding.readBind(binding.writeBind(SALT, fields))], digests);
  for (const names of [[], ['cookie', 'if-match']]) {
    assert.deepEqual(binding.readUnbound(binding.writeUnbound(names)), names);
  }
});

test('a list that breaks a rule is malformed', () => {
  const many = (count) => `fields=(${Array.from({ length: count }, (_, i) => `"x-${i}";d=${DIGEST}`).join(' ')})`;
  assert.equal(binding.readBind(many(128)).size, 128);
  const lists = ['"a"', '"a";d=:AAAA:', '"a";d=1', `a;d=${DIGEST}`, `"A";d=${DIGEST}`, `"";d=${DIGEST}`];
  const twice = `fields=("a";d=${DIGEST} "a";d=${DIGEST})`;
  for (const field of ['', 'fields', 'other=()', many(129), twice, ...lists.map((list) => `fields=(${list})`)]) {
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
