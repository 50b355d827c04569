// Steps T2, T3 and T5, of one source.

import { Outage } from '../client/error.js';
import { epochQualifyingData } from '../proof/proofs.js';
import { verifyQuote } from '../quote/quote.js';
import { findMachine } from '../verifier/machine.js';
import { checkSeal } from '../verifier/seal.js';
import { Rejection } from '../wire/rejection.js';

/**
 * @import { Policy } from '../policy/policy.js'
 * @import { Inclusion } from '../proof/merkle.js'
 * @import { Epoch } from '../proof/proofs.js'
 * @import { CheckedEpoch } from '../verifier/epoch.js'
 * @import { ProvedKey } from '../verifier/key.js'
 * @import { Answered, Failed, KeyId, Listed } from './list.js'
 */

/**
 * One source, as far as it has been judged.
 *
 * @typedef {Listed & { machine?: string, key?: ProvedKey, sealedBy?: CheckedEpoch, failure?: Rejection | Outage }} Judged
 */

/**
 * Step 4 for the source's origin, but for the scheme. It shows the epoch that it fails on.
 *
 * @typedef {(key: KeyId, show: (epoch: Epoch) => void) => Promise<ProvedKey>} KeyStep
 */

/** @typedef {{ leaves: readonly Inclusion[], epoch: CheckedEpoch }} FreshSeal */

/**
 * @param {Policy} policy
 * @param {Listed} source
 * @param {KeyStep} step
 * @returns {Promise<Judged>}
 */
export async function withKey(policy, source, step) {
  const { call } = source;
  /** @type {Judged} */
  const judged = call.key ? await appraise(policy, source, call.key, step) : source;
  if ('hash' in call || (judged.failure instanceof Rejection && judged.failure.reason !== 'malformed')) {
    return judged;
  }
  // Its machine was appraised only to say what is wrong, and where. Nothing that was found lets it pass.
  return { ...judged, failure: reported(call) };
}

/**
 * @param {Judged} source that has passed the other steps
 * @param {(call: Answered) => Promise<FreshSeal>} fetch
 * @returns {Promise<Judged>}
 */
export async function withSeal(source, fetch) {
  const call = /** @type {Answered} */ (source.call);
  try {
    const { leaves, epoch } = await fetch(call);
    checkSeal({ leaves }, epoch, /** @type {ProvedKey} */ (source.key), call.hash, source.origin);
    return { ...source, sealedBy: epoch };
  } catch (error) {
    return { ...source, failure: asFailure(error) };
  }
}

/**
 * @param {Policy} policy
 * @param {Listed} source
 * @param {KeyId} id
 * @param {KeyStep} step
 * @returns {Promise<Judged>}
 */
async function appraise(policy, source, id, step) {
  /** @type {Epoch | undefined} */
  let shown;
  try {
    const key = await step(id, (epoch) => (shown = epoch));
    shown = key.epoch.claimed;
    key.requireAllowedScheme();
    const disclosure = 'hash' in source.call && source.call.disclosure;
    if (disclosure && !(await key.verifies(disclosure.base, disclosure.signature))) {
      throw new Rejection('bad-signature', 'what is disclosed of it was not signed by its key');
    }
    return { ...source, machine: key.epoch.web.machine.name, key };
  } catch (error) {
    return { ...source, failure: asFailure(error), machine: shown && (await quoterOf(policy, shown)) };
  }
}

/**
 * The name of the web server that quoted an epoch, whatever state it is in.
 *
 * @param {Policy} policy
 * @param {Epoch} epoch
 */
async function quoterOf(policy, epoch) {
  const { attestation } = epoch;
  try {
    const machine = await findMachine(policy, { attestation, role: 'web', attested: epoch.time.unixMillis });
    await verifyQuote(machine.key, attestation, epochQualifyingData(epoch));
    return machine.name;
  } catch {
    return undefined;
  }
}

/** @param {Failed} call */
function reported({ isRejected, reason }) {
  const why = reason ? ` (${reason})` : '';
  return isRejected
    ? new Rejection('source-rejected', `its caller rejected its answer${why}`)
    : new Outage(`its caller got no verified answer from it${why}`);
}

/** @param {unknown} error */
function asFailure(error) {
  if (error instanceof Rejection || error instanceof Outage) {
    return error;
  }
  throw error;
}
