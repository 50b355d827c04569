/** The page's one way to the server: every answer is verified, and must be for the user who is signed in. */
import { createSporf, SporfError } from '../sporf/v1/sporf.js';
import { publisher } from '../publisher.js';

/** @typedef {Awaited<ReturnType<ReturnType<typeof createSporf>['fetch']>>['sporf']} Proof */

/** Where the application is, with its context path. */
export const root = new URL('..', import.meta.url);

const TIMEOUT_MILLIS = 10_000;
const UNREACHABLE = 'The server cannot be reached.';

/** An answer with an error status. Its message is the server's own words. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * Fires `lost` once the server no longer takes this page's user for the one signed in, with the name that it takes
 * instead, or null, as its detail. Fires `change` as proofs do, with the proof as its detail. Fires `recovered` when a
 * server that was rejected or away is ok again.
 */
export const events = new EventTarget();

/** @type {string | undefined} */
let user;
let csrf = '';
const calls = new AbortController();

export const sporf = createSporf({
  policy: publisher ? new URL('sporf/v1/policy', root) : () => unverified('policy'),
  publisher,
  subject: () => user,
  timeout: TIMEOUT_MILLIS,
  onVerdict: (_verdict, proof) => events.dispatchEvent(new CustomEvent('change', { detail: proof })),
});

export const server = sporf.server(root);
server.addEventListener('change', () => server.state === 'ok' && events.dispatchEvent(new Event('recovered')));

/**
 * Calls `<context>/api/<path>`, and resolves once the answer is provisional.
 * @param {string} path
 * @param {object} [options]
 * @param {string} [options.method] GET, or POST when there is a body
 * @param {unknown} [options.body] sent as JSON, or as a form if it is a URLSearchParams
 * @param {Proof | Proof[]} [options.after] holds the request until these are sealed
 * @param {AbortSignal} [options.signal]
 * @param {number} [options.timeout] in milliseconds; a long poll needs a longer one
 * @param {boolean} [options.anyone] takes an answer for any user or none, as signing in must
 * @returns {Promise<{ data: any, proof: Proof }>}
 * @throws {ApiError | SporfError} see {@link explain} and {@link deliveryOf}
 */
export async function api(path, { method, body, after, signal, timeout, anyone = false } = {}) {
  const json = body !== undefined && !(body instanceof URLSearchParams);
  try {
    const response = await sporf.fetch(new URL(`api/${path}`, root), {
      method: method ?? (body === undefined ? 'GET' : 'POST'),
      headers: { 'X-CSRF-TOKEN': csrf, ...(json && { 'Content-Type': 'application/json' }) },
      body: json ? JSON.stringify(body) : body,
      after,
      signal: AbortSignal.any(signal ? [signal, calls.signal] : [calls.signal]),
      timeout,
      ...(anyone && { subject: null }),
    });
    return { data: await read(response), proof: response.sporf };
  } catch (error) {
    if (calls.signal.aborted) {
      return new Promise(() => {});
    }
    if (!anyone && suggestsLostSession(error)) {
      await checkSession();
    }
    throw error;
  }
}

/** For a page that is about to go. From now on no call is sent, and none ends. */
export function stopCalls() {
  calls.abort();
}

/**
 * Fetches JSON without verifying it: for what the page needs before it can verify, signing out, and the demo panel.
 * @param {string} path
 * @param {RequestInit} [init]
 */
export async function unverified(path, init) {
  const signal = AbortSignal.timeout(TIMEOUT_MILLIS);
  const response = await fetch(new URL(path, root), { signal, ...init }).catch((cause) => {
    throw new Error(UNREACHABLE, { cause });
  });
  return read(response);
}

/**
 * Asks who is signed in, and takes that session's CSRF token unless it is another user's.
 * @returns {Promise<string | null>}
 */
export async function whoIsSignedIn() {
  const { data } = await api('session', { anyone: true });
  if (user === undefined || user === data.user) {
    csrf = data.csrf;
  }
  return data.user;
}

/**
 * Signs in, after signing up if `isNew`.
 * @param {string} name
 * @param {string} password
 * @param {boolean} isNew
 */
export async function signIn(name, password, isNew) {
  csrf = (await api('session', { anyone: true })).data.csrf;
  if (isNew) {
    await api('accounts', { body: { name, password }, anyone: true });
  }
  await api('login', { body: new URLSearchParams({ username: name, password }), anyone: true });
  const signedIn = await whoIsSignedIn();
  if (signedIn !== name.trim().toLowerCase()) {
    throw new ApiError(401, 'The browser did not keep your session cookie.');
  }
  return signedIn;
}

/**
 * From now on, an answer for anyone else is rejected.
 * @param {string} name
 */
export function expectUser(name) {
  user = name;
}

/**
 * What became of the request whose call, or whose answer's seal, has failed. One that the server refused is as good as
 * unsent.
 * @param {unknown} error
 * @returns {SporfError['delivery']}
 */
export function deliveryOf(error) {
  if (error instanceof SporfError) {
    return error.delivery;
  }
  return error instanceof ApiError && error.status < 500 ? 'unsent' : 'unknown';
}

/**
 * What went wrong, as sentences for the user.
 * @param {unknown} error
 */
export function explain(error) {
  if (!(error instanceof SporfError)) {
    return error instanceof Error ? error.message : String(error);
  }
  const advice = error.proxy === 'refused' ? `The proxy says: ${error.verdict?.detail}` : '';
  switch (error.kind) {
    case 'rejected':
      return `${explainRejection(error.verdict?.reason)} ${advice}`.trim();
    case 'expired':
      return 'The proof did not arrive in time, and the server no longer keeps it.';
    case 'unavailable':
      return advice || (server.state === 'unavailable' ? UNREACHABLE : 'The server cannot give a proof just now.');
    case 'network':
      return UNREACHABLE;
    default:
      return error.message;
  }
}

/** @param {string | null | undefined} reason a verdict's */
export function explainRejection(reason) {
  switch (reason) {
    case 'digest-mismatch':
    case 'bad-signature':
      return 'A response was altered on its way.';
    case 'wrong-request':
      return 'A request was altered on its way.';
    case 'measurement-not-allowed':
      return 'The server runs code that the policy does not allow.';
    case 'measurement-missing':
      return 'The server lacks code that the policy requires.';
    case 'pcr-not-allowed':
      return 'The server booted in a way that the policy does not allow.';
    case 'unknown-machine':
      return 'The policy does not know this machine.';
    case 'wrong-subject':
      return 'A response was not made for you.';
    case 'unsigned':
      return 'A response was not signed.';
    case 'stale':
      return 'A response was too old, or the clock of this device is wrong.';
    default:
      return `A response failed verification (${reason}).`;
  }
}

/** @param {Response} response */
async function read(response) {
  const isJson = response.headers.get('Content-Type')?.includes('json');
  const data = isJson ? await response.json() : undefined;
  if (!response.ok) {
    throw new ApiError(response.status, data?.detail ?? `The server answered ${response.status}.`);
  }
  return data;
}

/**
 * A 401 names no user, so an ended session looks just like a swapped cookie until the server is asked.
 * @param {unknown} error
 */
function suggestsLostSession(error) {
  if (error instanceof SporfError) {
    return error.verdict?.reason === 'wrong-subject';
  }
  return error instanceof ApiError && (error.status === 401 || error.status === 403);
}

async function checkSession() {
  const found = await whoIsSignedIn().catch(() => user);
  if (found === user) {
    return;
  }
  events.dispatchEvent(new CustomEvent('lost', { detail: found }));
  if (found === null) {
    throw new ApiError(401, 'Your session had ended.');
  }
}
