import { isFieldName } from '../http/binding.js';
import { checkPin } from '../published/publishers.js';
import { readSourceOption } from '../published/source.js';
import { MAX_BITS, sendSolving } from '../puzzle/rounds.js';
import { readDemand } from '../verifier/demand.js';

/**
 * @import { PolicySource } from './policies.js'
 * @import { Listener, Proof } from './proof.js'
 * @import { CredentialsSource } from './resources.js'
 */

/** @typedef {string | null | (() => string | null | undefined)} Subject */

/**
 * @typedef {object} Options
 * @property {PolicySource} policy or a loader, which is asked once more on an unknown machine or measurement. With
 *   `publisher`, a signed policy or its URL
 * @property {string | readonly string[]} [publisher] the public keys that sign the policy, as PEM
 * @property {number} [threshold] how many of them must have signed; one by default
 * @property {string} [release] the only release that may answer
 * @property {string} [minRelease] the least that may. Names are compared as versions
 * @property {Subject} [subject] whom responses must be for, or `null` for anyone
 * @property {readonly string[]} [exemptFields] of requests and responses, which hops may change
 * @property {readonly string[]} [passUnverified] response fields to hand over, although any hop can forge them
 * @property {boolean} [reportOnly] never block or hold; only report
 * @property {Listener} [onVerdict] is told of every change of state
 * @property {string | URL} [timeUrl] a time server to ask when this device's clock is wrong
 * @property {CredentialsSource} [proofCredentials] for an origin whose proofs are behind a login
 * @property {number} [timeout] in milliseconds, for a response's head and then for its body. There is none by default
 * @property {number} [maxBodySize] of a request or a response, in bytes
 * @property {number} [maxPuzzleBits] the hardest puzzle to solve for a busy server. Each bit doubles the work
 * @property {typeof fetch} [fetch] the underlying one
 */

/**
 * What `fetch` takes, and: whom this response must be for (`null` for anyone), the proofs to wait for, and its own
 * timeout.
 *
 * @typedef {RequestInit & { subject?: Subject, after?: Proof | Iterable<Proof> | null, timeout?: number }} Init
 */

/** @typedef {ReturnType<typeof readOptions>} Settings */

const DEFAULT_MAX_BODY_SIZE = 64 << 20;
const DEFAULT_MAX_PUZZLE_BITS = 22;

/** These say how the body was sent, which is not how it is handed over. */
const OF_THE_WIRE = ['content-encoding', 'content-length', 'transfer-encoding'];

/** @type {Record<string, string[] | undefined>} */
const TYPES = {
  publisher: ['string', 'object'],
  threshold: ['number'],
  release: ['string'],
  minRelease: ['string'],
  subject: ['string', 'function'],
  exemptFields: ['object'],
  passUnverified: ['object'],
  reportOnly: ['boolean'],
  onVerdict: ['function'],
  timeUrl: ['string', 'object'],
  proofCredentials: ['function'],
  timeout: ['number'],
  maxBodySize: ['number'],
  maxPuzzleBits: ['number'],
  fetch: ['function'],
};

/** @param {Options} options */
export function readOptions({ policy: given, ...others }) {
  Object.entries(others).forEach(([name, value]) => checkOption(name, value));
  if (!given && !others.reportOnly) {
    throw new TypeError('createSporf needs a policy: a URL, an object, JSON text, or a function that loads one');
  }
  const policy = readSourceOption(given, checkPin(others));
  const maxBodySize = others.maxBodySize ?? DEFAULT_MAX_BODY_SIZE;
  if (!Number.isSafeInteger(maxBodySize) || maxBodySize < 0) {
    throw new TypeError('The option maxBodySize must be a whole number of bytes');
  }
  const maxPuzzleBits = others.maxPuzzleBits ?? DEFAULT_MAX_PUZZLE_BITS;
  if (!Number.isInteger(maxPuzzleBits) || maxPuzzleBits < 0 || maxPuzzleBits > MAX_BITS) {
    throw new TypeError(`The option maxPuzzleBits must be a whole number from 0 to ${MAX_BITS}`);
  }
  const timeout = timeoutOf(others, Infinity);
  const exemptFields = readNames('exemptFields', others.exemptFields);
  const passUnverified = readNames('passUnverified', others.passUnverified);
  const ofTheWire = OF_THE_WIRE.find((name) => passUnverified.has(name));
  if (ofTheWire) {
    throw new TypeError(`The option passUnverified cannot have ${ofTheWire}, which is not true of the verified body`);
  }
  // Taken now, so that the page may put sporf.fetch in its place.
  const underlying = others.fetch ?? globalThis.fetch;
  /** @type {(input: RequestInfo | URL, init?: RequestInit) => Promise<Response>} */
  const fetch = async (input, init) => underlying(input, init);
  /** @param {Request} request */
  const fetchProof = (request) => sendSolving(request, fetch, { maxBits: maxPuzzleBits });
  const timeBase = others.timeUrl ? timeBaseOf(others.timeUrl) : undefined;
  const demand = readDemand(others);
  return { ...others, policy, demand, timeout, exemptFields, passUnverified, maxBodySize, maxPuzzleBits, fetch, fetchProof, timeBase };
}

/**
 * Whom a response must be for, as of the call that asks for it: a name, null for anyone, or undefined if nobody is
 * named. A function cannot accept anyone, since it may well return null only because it does not know the user yet.
 *
 * @param {Init | undefined} init
 * @param {Settings} settings
 */
export function subjectOf(init, settings) {
  const given = init?.subject === undefined ? settings.subject : init.subject;
  const subject = typeof given === 'function' ? (given() ?? undefined) : given;
  if (subject !== undefined && subject !== null && typeof subject !== 'string') {
    throw new TypeError('The option subject must be a name, or a function that returns one at once');
  }
  return subject;
}

/**
 * @param {{ timeout?: number } | undefined} given
 * @param {number} otherwise
 */
export function timeoutOf(given, otherwise) {
  const timeout = given?.timeout ?? otherwise;
  if (typeof timeout !== 'number' || !(timeout > 0)) {
    throw new TypeError('The option timeout must be a positive number of milliseconds, or Infinity');
  }
  return timeout;
}

/**
 * A misspelt option would switch a check off in silence.
 *
 * @param {string} name
 * @param {unknown} value
 */
function checkOption(name, value) {
  const types = TYPES[name];
  if (!types) {
    throw new TypeError(`createSporf has no option ${name}; it has policy, ${Object.keys(TYPES).join(', ')}`);
  } else if (value !== undefined && value !== null && !types.includes(typeof value)) {
    throw new TypeError(`The option ${name} must be of type ${types.join(' or ')}`);
  }
}

/**
 * @param {string} option
 * @param {readonly string[] | undefined} given
 * @returns {ReadonlySet<string>} in lower case
 */
function readNames(option, given) {
  const names = given ?? [];
  if (!Array.isArray(names) || !names.every((name) => typeof name === 'string' && isFieldName(name.toLowerCase()))) {
    throw new TypeError(`The option ${option} must be an array of field names, such as ['X-Trace']`);
  }
  return new Set(names.map((name) => name.toLowerCase()));
}

/** @param {string | URL} timeUrl as the time server prints it */
function timeBaseOf(timeUrl) {
  try {
    const { origin, pathname } = new URL(timeUrl, globalThis.location?.href);
    return new URL(`${origin}${pathname.replace(/(\/sporf\/v1(\/time)?)?\/*$/, '')}/sporf/v1/`).href;
  } catch (cause) {
    throw new TypeError('The option timeUrl must be an http or https URL', { cause });
  }
}
