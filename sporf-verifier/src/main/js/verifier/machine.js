// Attestation step 1: which machine a key is, by the policy's list or else by a certificate.

import { parts } from '../parts/parts.js';
import { Rejection } from '../wire/rejection.js';
import { printable } from '../wire/text.js';

/**
 * @import { Machine, Policy, Role } from '../policy/policy.js'
 * @import { Attestation } from '../proof/proofs.js'
 */

/**
 * @param {Policy} policy
 * @param {{ attestation: Attestation, role: Role, attested: number }} expected with the time that the quote covers
 * @returns {Promise<Machine>}
 */
export async function findMachine(policy, { attestation: { machine: id, certificate: envelope }, role, attested }) {
  requireNotRevoked(policy, id, `the ${role} machine`);
  const listed = policy.machines.find((machine) => machine.role === role && machine.key.machine === id);
  if (listed) {
    return listed;
  } else if (!envelope) {
    throw new Rejection(
      'unknown-machine',
      `the policy has no ${role} machine with the attestation key ${id}. ` +
        'If the server is yours and is new or has new keys, enrol it',
    );
  }
  return (await parts.issuers()).certifiedMachine(policy, envelope, { id, role, attested });
}

/**
 * @param {Policy} policy
 * @param {string} id
 * @param {string} whose
 */
export function requireNotRevoked(policy, id, whose) {
  const name = policy.revoked.get(id);
  if (name !== undefined) {
    throw new Rejection('revoked', `the policy has revoked ${whose}: ${name && `"${printable(name)}", `}the key ${id}`);
  }
}
