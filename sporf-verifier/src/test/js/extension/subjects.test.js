// The local proxy's SubjectsTest takes the same steps.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Credentials } from '../../../main/extension/background/credentials.js';
import { Subjects } from '../../../main/extension/background/subjects.js';

const STORIES = JSON.parse(readFileSync(new URL('subjects.json', import.meta.url), 'utf8'));
const SESSION = Credentials.of(new Map([['cookie', 'id=1']]));

for (const [story, steps] of Object.entries(STORIES)) {
  test(story, () => {
    const subjects = new Subjects();
    for (const step of steps) {
      const [method, target] = step.request.split(' ');
      const asked = subjects.ask(target, method !== 'GET', Credentials.of(new Map(Object.entries(step.fields ?? {}))));
      const check = () => subjects.check(asked, step.status ?? 200, step.sets ?? [], step.for);
      if (step.blocked) {
        assert.throws(check, { reason: 'wrong-subject' }, JSON.stringify(step));
      } else {
        check();
      }
    }
  });
}

test('an answer that a sign-in has overtaken says nothing of later ones', () => {
  const subjects = new Subjects();
  const slow = subjects.ask('/me', false, SESSION);
  subjects.check(subjects.ask('/login', true, SESSION), 200, []);
  subjects.check(slow, 200, []);

  assert.doesNotThrow(() => subjects.check(subjects.ask('/me', false, SESSION), 200, [], 'ada'));
});

test('only the user who was accepted needs no credentials', () => {
  const subjects = new Subjects();
  const see = (/** @type {string} */ name) =>
    subjects.check(subjects.ask('/me', false, Credentials.of(new Map())), 200, [], name);
  assert.throws(() => see('ada'));
  subjects.accept(String(subjects.stranger));

  see('ada');
  assert.throws(() => see('bob'), { reason: 'wrong-subject' });
});
