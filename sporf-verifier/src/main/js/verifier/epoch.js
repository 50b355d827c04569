import { includes, nonceLeafHash } from '../proof/merkle.js';
import { epochQualifyingData, timeQualifyingData } from '../proof/proofs.js';
import { Rejection } from '../wire/rejection.js';
import { printable, toInstant } from '../wire/text.js';
import { checkAttestation } from './attestation.js';
import { checkDemand } from './demand.js';
import { isAhead, SLOW_CLOCK_ALLOWANCE } from './time.js';

/**
 * @import { Policy } from '../policy/policy.js'
 * @import { Inclusion } from '../proof/merkle.js'
 * @import { AttestedTime, Epoch } from '../proof/proofs.js'
 * @import { Bytes } from '../wire/bytes.js'
 * @import { LogSource, Party } from './attestation.js'
 * @import { Demand } from './demand.js'
 */

/**
 * Checks an epoch's two attestations. Its age is for the caller to check, at each use.
 *
 * @param {Policy} policy
 * @param {Epoch} epoch
 * @param {LogSource} logs
 * @param {Demand} [demand]
 */
export async function checkEpoch(policy, epoch, logs, demand = {}) {
  const quoted = { qualifyingData: epochQualifyingData(epoch), attested: epoch.time.unixMillis };
  const web = await checkAttestation(policy, { attestation: epoch.attestation, role: 'web', ...quoted }, logs);
  const clock = await checkTime(policy, epoch.time, logs);
  checkDemand(demand, web);
  return new CheckedEpoch(policy, epoch, web, clock);
}

/**
 * Checks a time's attestation, but not its age.
 *
 * @param {Policy} policy
 * @param {AttestedTime} time
 * @param {LogSource} logs
 */
export function checkTime(policy, time, logs) {
  const quoted = { qualifyingData: timeQualifyingData(time), attested: time.unixMillis };
  return checkAttestation(policy, { attestation: time.attestation, role: 'time', ...quoted }, logs);
}

/**
 * Checks that a time was quoted after this nonce was made.
 *
 * @param {AttestedTime} time that has passed {@link checkTime}
 * @param {Inclusion} inclusion
 * @param {Bytes} nonce
 */
export function checkNonce(time, inclusion, nonce) {
  if (!includes(time, inclusion, nonceLeafHash(nonce))) {
    throw new Rejection('not-included', "the time server's quote does not hold the nonce, so it may be an old one");
  }
}

/** An epoch whose attestations have passed. Times are in Unix milliseconds. */
export class CheckedEpoch {
  /**
   * @param {Policy} policy
   * @param {Epoch} epoch
   * @param {Party} web
   * @param {Party} clock
   */
  constructor(policy, epoch, web, clock) {
    this.policy = policy;
    this.claimed = epoch;
    this.tree = { size: epoch.size, root: epoch.root };
    this.time = epoch.time.unixMillis;
    this.web = web;
    this.clock = clock;
  }

  /** @param {number} now */
  isFreshAt(now) {
    return now - 1000 * this.policy.maxAgeSeconds <= this.time;
  }

  /** @param {number} now */
  requireFreshAt(now) {
    if (!this.isFreshAt(now)) {
      throw new Rejection(
        'stale',
        `${this.describeAge(now)}. The server's time source had stalled, or an old proof was replayed`,
      );
    }
    return this;
  }

  /** @param {number} now */
  describeAge(now) {
    return `${this.#isOffBy(this.policy.maxAgeSeconds)} before ${toInstant(now)}`;
  }

  /** @param {number} present by the verifier's own clock, as the proof arrived or as a receipt is verified */
  requireNotAheadOf(present) {
    if (isAhead(this.time, present)) {
      throw new Rejection(
        'stale',
        `${this.#isOffBy(SLOW_CLOCK_ALLOWANCE / 1000)} after ${toInstant(present)}. ` +
          "Check this machine's clock and the time server's",
      );
    }
    return this;
  }

  /** @param {string} origin in lower case, and without a default port */
  requireSpeaksFor(origin) {
    // A listed time server serves the whole policy, but an issuer's word holds for its own origins alone.
    const bound = this.clock.machine.issuer === undefined ? [this.web] : [this.web, this.clock];
    for (const { name, origins, issuer } of bound.map(({ machine }) => machine)) {
      if (origins && !origins.includes(origin)) {
        const remedy = issuer === undefined ? 'add that to its origins in the policy' : 'certify it for that origin';
        throw new Rejection(
          'wrong-origin',
          `${printable(name)} may not speak for ${printable(origin)}. If it should, ${remedy}`,
        );
      }
    }
    return this;
  }

  /** @param {number} seconds */
  #isOffBy(seconds) {
    return `the epoch's attested time, ${toInstant(this.time)}, is more than ${seconds} s`;
  }
}
