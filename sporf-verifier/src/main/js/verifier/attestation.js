// The protocol's five steps for an attestation.

import { parts } from '../parts/parts.js';
import { LOG_KINDS } from '../proof/proofs.js';
import { verifyQuote } from '../quote/quote.js';
import { equal } from '../wire/bytes.js';
import { located, Rejection } from '../wire/rejection.js';
import { printable, toHex } from '../wire/text.js';
import { findMachine } from './machine.js';
import { matchRelease } from './release-match.js';

/**
 * @import { RefusedEntry, ReplayedLog } from '../measurement/replayed-log.js'
 * @import { LogBaseline } from '../policy/baseline.js'
 * @import { Machine, Policy, Role } from '../policy/policy.js'
 * @import { Release } from '../policy/release.js'
 * @import { Attestation, Counted, LogName } from '../proof/proofs.js'
 * @import { Boot } from '../quote/quote.js'
 * @import { Bytes } from '../wire/bytes.js'
 * @import { Evidence } from './release-match.js'
 */

/**
 * What an attestation, whose quote has verified, says of one log, and the baseline that the log is held to.
 *
 * @typedef {Counted & { machine: Machine, run: string, name: LogName, baseline: LogBaseline }} LogClaim
 */

/**
 * Gives the log replayed as far as the claim's count, or as far as it goes. The caller compares it with the claim.
 *
 * @typedef {(claim: LogClaim) => Promise<ReplayedLog>} LogSource
 */

/**
 * A machine whose attestation has passed.
 *
 * @typedef {object} Party
 * @property {Machine} machine
 * @property {string} run
 * @property {Boot} boot
 * @property {Release | undefined} release that its logs show
 * @property {Partial<Record<LogName, number>>} measurements how many entries were appraised, of each log that was
 */

/**
 * @param {Policy} policy
 * @param {{ attestation: Attestation, role: Role, qualifyingData: Bytes, attested: number }} expected
 * @param {LogSource} logs
 * @returns {Promise<Party>}
 */
export async function checkAttestation(policy, { attestation, role, qualifyingData, attested }, logs) {
  const machine = await findMachine(policy, { attestation, role, attested }); // Step 1.
  const boot = await checkQuote(machine, attestation, qualifyingData); // Step 2.
  checkPcrs(machine, attestation); // Step 3.
  const { boots, imagePrefixes } = machine.baseline;
  const booted = imagePrefixes && (await parts.boot()).checkImage(machine, attestation);
  const { run } = attestation;
  /** @type {Party['measurements']} */
  const measurements = {};
  const events = boots.length > 0 ? await (await parts.boot()).checkBoot(machine, attestation, logs) : undefined;
  const isAggregate = async (/** @type {string} */ digest) => (await parts.boot()).sumsUp(digest, attestation.pcrs, events);
  /** @type {Partial<Record<LogName, Evidence>>} */
  const evidence = {};
  for (const [name, baseline] of machine.baseline.logs) {
    const { count, head } = attestation.logs[name];
    evidence[name] = await checkLog({ machine, run, name, count, head, baseline }, logs, isAggregate); // Step 4.
    measurements[name] = count;
  }
  const shown = matchRelease(evidence); // Step 5.
  const release = booted ? (await parts.boot()).releaseOnImage(booted, evidence) : shown;
  return { machine, run, boot, measurements, release };
}

/**
 * Why this log is not the one that was quoted; undefined if it is.
 *
 * @param {LogClaim} claim
 * @param {ReplayedLog} log
 */
export function mismatch({ name, count, head }, log) {
  const { pcr, adviceIfAbsent } = LOG_KINDS[name];
  if (count === 0) {
    return `the attestation counts no entries of it. ${adviceIfAbsent}`;
  } else if (!head) {
    return `the quote leaves out PCR ${pcr}. ${adviceIfAbsent}`;
  } else if (log.count < count) {
    return `the attestation counts ${count} entries, but ${log.count} were supplied`;
  } else if (!equal(log.headAt(count), head)) {
    return `its first ${count} entries do not replay to the quoted value, so entries were changed or hidden`;
  }
  return undefined;
}

/**
 * @param {Machine} machine
 * @param {Attestation} attestation
 * @param {Bytes} qualifyingData
 */
async function checkQuote(machine, attestation, qualifyingData) {
  try {
    return await verifyQuote(machine.key, attestation, qualifyingData);
  } catch (error) {
    const problem = error instanceof Rejection ? error.detail : `the quote cannot be checked (${error})`;
    throw new Rejection(
      'bad-quote',
      `${on(machine)}, ${problem}. The proof was changed on the way, or is not that machine's`,
    );
  }
}

/**
 * @param {Machine} machine
 * @param {Attestation} attestation
 */
function checkPcrs(machine, attestation) {
  for (const [index, allowed] of machine.baseline.pcrs) {
    const value = attestation.pcrs.get(index);
    if (!value || !allowed.includes(toHex(value))) {
      throw new Rejection(
        'pcr-not-allowed',
        `${on(machine)}, PCR ${index} is ${value ? toHex(value) : 'not quoted'}, which ${baselineOf(machine)} does ` +
          'not allow. If its firmware, kernel or boot settings were meant to change, enrol it again',
      );
    }
  }
}

/**
 * @param {LogClaim} claim
 * @param {LogSource} logs
 */
export async function replay(claim, logs) {
  const subject = `${on(claim.machine)}, the ${claim.name} log`;
  const log = await logs(claim).catch((error) => Promise.reject(located(error, `${subject} does not parse`)));
  requireNo(mismatch(claim, log), subject);
  return { log, subject };
}

/**
 * @param {string | undefined} difference
 * @param {string} subject
 */
export function requireNo(difference, subject) {
  if (difference) {
    throw new Rejection('log-mismatch', `${subject} does not match: ${difference}`);
  }
}

/**
 * @param {LogClaim} claim
 * @param {LogSource} logs
 * @param {(digest: string) => Promise<boolean>} isAggregate whether it sums up this boot
 * @returns {Promise<Evidence>}
 */
async function checkLog(claim, logs, isAggregate) {
  const { log, subject } = await replay(claim, logs);
  const refused = log.deferred && !(await isAggregate(log.deferred.digest)) ? log.deferred : log.firstRefused(claim.count);
  if (refused) {
    throw new Rejection('measurement-not-allowed', `${subject} ${refusal(refused, claim.machine)}`);
  }
  const missing = log.firstMissing(claim.count);
  if (missing !== undefined) {
    throw new Rejection(
      'measurement-missing',
      `${subject} has no entry for ${printable(missing)}, which ${baselineOf(claim.machine)} requires. ` +
        'Check that measuring is switched on there',
    );
  }
  return { baseline: claim.baseline, tally: log.releases, count: claim.count, subject };
}

/**
 * @param {RefusedEntry} entry
 * @param {Machine} machine
 */
function refusal({ isViolation, name, digest }, machine) {
  if (isViolation) {
    return (
      `has a violation, said to be for ${printable(name)}: a file was open for writing while it was measured. ` +
      `Keep such files out of the IMA policy, or set allowViolations in ${baselineOf(machine)}`
    );
  }
  if (name.startsWith('unmeasured/')) {
    return (
      `has ${printable(name)}, which stands for any code: it was changed while the server ran, or could not be ` +
      'measured. Restart the server on code that is known'
    );
  }
  return (
    `has ${printable(name)} with ${printable(digest)}, which ${baselineOf(machine)} does not allow. ` +
    'If that is meant to run there, add the digest or enrol the machine again'
  );
}

/** @param {Machine} machine */
export function on(machine) {
  return `on ${printable(machine.name)}`;
}

/** @param {Machine} machine */
export function baselineOf(machine) {
  return `the baseline "${printable(machine.baseline.name)}"`;
}
