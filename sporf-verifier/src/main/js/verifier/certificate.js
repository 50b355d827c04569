// Attestation step 1 for a machine that the policy does not list.

import { ROOTS } from '../policy/spelling.js';
import { importAttestationKey } from '../quote/attestation-key.js';
import { located, malformed, Rejection } from '../wire/rejection.js';
import { printable, toInstant } from '../wire/text.js';
import { requireNotRevoked } from './machine.js';

export { readIssuers } from '../policy/issuer.js';

/**
 * @import { Envelope } from '../envelope/envelope.js'
 * @import { Issuer } from '../policy/issuer.js'
 * @import { Machine, Policy, Role } from '../policy/policy.js'
 * @import { JsonValue } from '../wire/json-value.js'
 */

/**
 * @param {Policy} policy
 * @param {Envelope} envelope the machine's certificate
 * @param {{ id: string, role: Role, attested: number }} expected with the time that the quote covers
 * @returns {Promise<Machine>}
 */
export async function certifiedMachine(policy, envelope, { id, role, attested }) {
  /** @param {string} why */
  const refusal = (why) =>
    new Rejection(
      'unknown-machine',
      `the ${role} machine with the attestation key ${id} has a certificate that ${why}. ` +
        'If the server is yours, enrol it again',
    );
  const issuer = issuerOf(policy, envelope, role);
  if (!issuer) {
    throw refusal('is from an issuer that the policy does not name');
  }
  const named = `the issuer "${printable(issuer.name)}"`;
  if ((await envelope.signers([issuer.key])).length === 0) {
    throw refusal(`was not signed by ${named}`);
  }
  const certificate = await readCertificate(envelope).catch((error) =>
    Promise.reject(located(error, `the ${role} machine's certificate`)),
  );
  const { name, key, origins, notBefore, notAfter } = certificate;
  const baseline = role === 'web' ? issuer.baseline : issuer.timeBaseline;
  const second = Math.floor(attested / 1000);
  if (key.machine !== id) {
    throw refusal('is for another key');
  } else if (certificate.role !== role) {
    throw refusal('is for another role');
  } else if (!origins.every((origin) => issuer.origins.includes(origin))) {
    throw refusal(`has an origin that ${named} may not certify`);
  } else if (!baseline || baseline.name !== certificate.baseline) {
    throw refusal(`has a baseline that ${named} may not give to a ${role} machine`);
  } else if (notAfter - notBefore > issuer.maxLifetimeSeconds) {
    throw refusal(`lasts longer than ${named} may grant`);
  } else if (second < notBefore || second > notAfter) {
    const life = `from ${toInstant(1000 * notBefore)} to ${toInstant(1000 * notAfter)}`;
    throw refusal(`is valid ${life}, and not at ${toInstant(attested)}`);
  }
  const root = ROOTS[Math.min(ROOTS.indexOf(certificate.root), ROOTS.indexOf(issuer.root))];
  return { name, role, key, root, baseline, origins, issuer: issuer.name };
}

/**
 * The first hint that the policy knows decides.
 *
 * @param {Policy} policy
 * @param {Envelope} envelope
 * @param {Role} role
 * @returns {Issuer | undefined}
 */
function issuerOf(policy, envelope, role) {
  for (const id of envelope.keyIds) {
    requireNotRevoked(policy, id, `the ${role} machine's issuer`);
    const issuer = policy.issuers.find(({ key }) => key.id === id);
    if (issuer) {
      return issuer;
    }
  }
  return undefined;
}

/** @param {Envelope} envelope whose signature has verified */
async function readCertificate(envelope) {
  const json = envelope.content();
  return {
    name: json.get('name').parse(checkName),
    role: oneOf(json.get('role'), ['web', 'time']),
    key: await importAttestationKey(json.get('attestationKey').base64()),
    root: oneOf(json.get('root'), ROOTS),
    baseline: json.get('baseline').text(),
    origins: json.get('origins').items().map((origin) => origin.text()),
    notBefore: json.get('notBefore').number(),
    notAfter: json.get('notAfter').number(),
  };
}

/** @param {string} name that goes into verdicts, and that no one who reviews the policy sees */
function checkName(name) {
  if (!/^[ -~]{1,255}$/.test(name)) {
    throw malformed('expected a name of 1 to 255 printable ASCII characters');
  }
  return name;
}

/**
 * Unlike a policy, a certificate is not typed by people, so each word has one spelling.
 *
 * @template {string} T
 * @param {JsonValue} json
 * @param {readonly T[]} words
 */
function oneOf(json, words) {
  const word = words.find((candidate) => candidate === json.text());
  if (!word) {
    throw json.malformed(`expected one of ${words.join(', ')}`);
  }
  return word;
}
