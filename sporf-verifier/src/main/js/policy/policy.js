import { parts } from '../parts/parts.js';
import { importAttestationKey } from '../quote/attestation-key.js';
import { ECDSA_P256 } from '../quote/p256.js';
import { readDocument } from '../wire/json.js';
import { located, malformed, Rejection } from '../wire/rejection.js';
import { parseHex, printable, toHex } from '../wire/text.js';
import { readBaseline } from './baseline.js';
import { oneOf, parseKeyText, parseOrigin, readSeconds, refuseBefore, refuseUnknownFields, ROOTS } from './spelling.js';

/**
 * @import { AttestationKey } from '../quote/attestation-key.js'
 * @import { RequiredSource } from '../sources/required.js'
 * @import { JsonValue } from '../wire/json-value.js'
 * @import { Baseline } from './baseline.js'
 * @import { Issuer } from './issuer.js'
 * @typedef {'web' | 'time'} Role
 * @typedef {'software' | 'first-use' | 'tpm' | 'confidential-vm'} Root
 */

/**
 * An enrolled attestation key.
 *
 * @typedef {object} Machine
 * @property {string} name
 * @property {Role} role
 * @property {AttestationKey} key
 * @property {Root} root
 * @property {Baseline} baseline
 * @property {string[] | undefined} origins those that it may speak for; undefined for any
 * @property {string} [issuer] the name of the one that certified it, unless the policy lists it
 */

/**
 * The machines that a verifier trusts, and the states that it accepts them in.
 *
 * @typedef {{ maxAgeSeconds: number, schemes: readonly string[], machines: readonly Machine[],
 *   issuers: readonly Issuer[], revoked: ReadonlyMap<string, string>, requiredSources: readonly RequiredSource[],
 *   sequence?: number, envelope?: object }} Policy
 */

/** @type {readonly Role[]} */
const ROLES = ['web', 'time'];
const VERSION = 2;
const DEFAULT_MAX_AGE = 30;

/** A policy that cannot be used. It is the caller's mistake, so it never becomes a verdict. */
export class PolicyError extends Error {
  /** @param {string} detail */
  constructor(detail) {
    super(`The policy cannot be used: ${detail}`);
    this.name = 'PolicyError';
  }
}

/**
 * Reads a policy and imports its keys.
 *
 * @param {unknown} document an object or JSON text
 * @returns {Promise<Policy>}
 * @throws {PolicyError}
 */
export async function parsePolicy(document) {
  requireWebCrypto();
  try {
    return await readPolicy(readDocument(document));
  } catch (error) {
    throw error instanceof Rejection ? new PolicyError(error.detail) : error;
  }
}

export function requireWebCrypto() {
  if (!globalThis.crypto?.subtle) {
    throw new PolicyError('its keys need WebCrypto, which a page has only on HTTPS or localhost');
  }
}

/**
 * @param {JsonValue} json
 * @returns {Promise<Policy>}
 */
export async function readPolicy(json) {
  if (json.find('payloadType')) {
    throw malformed("it is a signed policy, so give its publisher's key too");
  }
  // The version comes first, since a newer one explains its unknown fields.
  const version = readVersion(json.get('version'));
  const ofVersion2 = ['issuers', 'revoked', 'requiredSources'];
  refuseUnknownFields(json, ['version', 'maxAgeSeconds', 'schemes', 'machines', ...ofVersion2, 'baselines']);
  ofVersion2.forEach((field) => refuseBefore(2, version, json, field));
  /** @type {Map<string, Baseline>} */
  const baselines = new Map();
  for (const [name, baseline] of json.get('baselines').fields()) {
    baselines.set(name, await readBaseline(name, baseline, version));
  }
  const maxAge = json.find('maxAgeSeconds');
  const issuers = json.find('issuers');
  const required = json.find('requiredSources');
  return {
    maxAgeSeconds: maxAge ? readSeconds(maxAge) : DEFAULT_MAX_AGE,
    schemes: json.find('schemes')?.items().map((scheme) => scheme.text()) ?? [ECDSA_P256],
    machines: await readMachines(json.get('machines'), baselines, version),
    issuers: issuers?.items().length ? await (await parts.issuers()).readIssuers(issuers, baselines) : [],
    revoked: readRevoked(json.find('revoked')),
    requiredSources: required?.items().length ? required.items().map((await parts.sources()).readRequiredSource) : [],
  };
}

/** @param {JsonValue} json */
function readVersion(json) {
  const version = json.number();
  if (version > VERSION) {
    throw json.malformed(`version ${version} is newer than this verifier, which reads up to ${VERSION}; upgrade sporf.js`);
  } else if (version < 1) {
    throw json.malformed('expected 1 or 2');
  }
  return version;
}

/**
 * @param {JsonValue} json
 * @param {ReadonlyMap<string, Baseline>} baselines
 * @param {number} version
 */
async function readMachines(json, baselines, version) {
  /** @type {Machine[]} */
  const machines = [];
  for (const item of json.items()) {
    const machine = await readMachine(item, baselines);
    if (version < 2 && machine.root === 'confidential-vm') {
      throw item.get('root').malformed('this root needs "version": 2');
    }
    const earlier = machines.find(({ key, role }) => key.machine === machine.key.machine && role === machine.role);
    if (earlier) {
      const listed = `in the role ${machine.role}, as "${printable(earlier.name)}"`;
      throw item.get('attestationKey').malformed(`this key is already listed ${listed}; keep one of the two`);
    }
    machines.push(machine);
  }
  return machines;
}

/**
 * @param {JsonValue} json
 * @param {ReadonlyMap<string, Baseline>} baselines
 * @returns {Promise<Machine>}
 */
async function readMachine(json, baselines) {
  refuseUnknownFields(json, ['name', 'role', 'attestationKey', 'root', 'baseline', 'origins']);
  const baseline = baselines.get(oneOf(json.get('baseline'), 'baseline', [...baselines.keys()]));
  return {
    name: json.get('name').text(),
    role: oneOf(json.get('role'), 'role', ROLES),
    key: await readKey(json.get('attestationKey')),
    root: oneOf(json.get('root'), 'root', ROOTS),
    baseline: /** @type {Baseline} */ (baseline),
    origins: json.find('origins')?.items().map((origin) => origin.parse(parseOrigin)),
  };
}

/** @param {JsonValue} json */
function readKey(json) {
  return importAttestationKey(json.parse(parseKeyText)).catch((error) => Promise.reject(located(error, json.place())));
}

/**
 * @param {JsonValue | undefined} json
 * @returns {Map<string, string>} names, which may be empty, by the hash of the key in hex
 */
function readRevoked(json) {
  return new Map(
    json?.items().map((item) => {
      refuseUnknownFields(item, ['key', 'name']);
      const id = item.get('key').parse((hex) => toHex(parseHex(hex.trim().toLowerCase(), 32)));
      return [id, item.find('name')?.text() ?? ''];
    }),
  );
}
