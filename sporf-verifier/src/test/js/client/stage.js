import { setImmediate as nextTurn } from 'node:timers/promises';
import { createSporf } from '../../../main/js/client/index.js';
import { parts } from '../../../main/js/parts/parts.js';
import { ORIGIN, Site } from './site.js';

// Ahead of any test, whose time would not wait for a file to be read.
await Promise.all(Object.values(parts).map((load) => load()));

export const API = `${ORIGIN}/api/a`;

/** Time that passes only when a test says so, and only while the client has nothing left to compute. */
class Time {
  #now = Date.parse('2026-01-01T12:00:00Z');
  #timers = new Set();
  #computing = 0;

  constructor(mock) {
    mock.method(Date, 'now', () => this.#now);
    mock.method(globalThis, 'clearTimeout', (timer) => this.#timers.delete(timer));
    mock.method(globalThis, 'setTimeout', (task, millis) => {
      const timer = { task, at: this.#now + millis, keepsAlive: true, unref: () => (timer.keepsAlive = false) };
      this.#timers.add(timer);
      return timer;
    });
    for (const name of ['digest', 'importKey', 'verify']) {
      const real = crypto.subtle[name].bind(crypto.subtle);
      mock.method(crypto.subtle, name, (...parts) => {
        this.#computing++;
        return real(...parts).finally(() => this.#computing--);
      });
    }
  }

  get timers() {
    return [...this.#timers];
  }

  async pass(millis = 0) {
    const end = this.#now + millis;
    for (;;) {
      await this.#idle();
      const [due] = this.timers.filter((timer) => timer.at <= end).sort((one, other) => one.at - other.at);
      if (!due) {
        this.#now = end;
        return;
      }
      this.#timers.delete(due);
      this.#now = due.at;
      due.task();
    }
  }

  /** As on a closed laptop: the date moves on, and timers do not. */
  sleep(millis) {
    this.#now += millis;
    this.#timers.forEach((timer) => (timer.at += millis));
  }

  async #idle() {
    for (let quiet = 0; quiet < 5; quiet = this.#computing > 0 ? 0 : quiet + 1) {
      await nextTurn();
    }
  }
}

/** A site, a client of it, and their time. `options` makes the client's options from the site. */
export function stage(test, options = () => ({})) {
  const time = new Time(test.mock);
  const site = new Site();
  const verdicts = [];
  const onVerdict = (verdict) => verdicts.push(verdict.reason ?? verdict.verdict);
  const sporf = createSporf({ policy: site.policy(), fetch: site.fetch, onVerdict, ...options(site) });
  return { time, site, sporf, verdicts };
}

/** Shows a promise's outcome without waiting for it. */
export function watch(promise) {
  const outcome = {};
  promise.then(
    (value) => (outcome.value = value),
    (error) => (outcome.error = error),
  );
  return outcome;
}

/** Keeps the site's answers of one kind back, until the function that it returns is called. */
export function stall(site, kind) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  site.on[kind] = (request, honestly) => released.then(honestly);
  return release;
}

export const refuse =
  (status, problem = {}, headers = {}) =>
  () =>
    Response.json(problem, { status, headers });
export const offLine = () => Promise.reject(new TypeError('Failed to fetch'));
export const queryOf = (request) => new URL(request.url).search;
