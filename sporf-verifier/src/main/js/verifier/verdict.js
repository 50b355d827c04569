import { ROOTS } from '../policy/spelling.js';
import { verdictsOf } from '../sources/verdicts.js';
import { toInstant } from '../wire/text.js';

/**
 * @import { Root } from '../policy/policy.js'
 * @import { Judged } from '../sources/judge.js'
 * @import { SourceVerdict } from '../sources/tree.js'
 * @import { Reason } from '../wire/rejection.js'
 * @import { Party } from './attestation.js'
 * @import { CheckedEpoch } from './epoch.js'
 */

/**
 * The report of one verification, as the command line's `--json` prints it. What is not known is null.
 *
 * @typedef {object} Verdict
 * @property {'sealed' | 'provisional' | 'rejected' | 'unavailable'} verdict
 * @property {Reason | 'expired' | null} reason
 * @property {string | null} detail what failed and what to do about it, for people. Its wording may change
 * @property {number | null} status
 * @property {string | null} machine the policy's name for the web server that signed
 * @property {Root | null} root the weakest among the web servers and time servers that the verdict rests on
 * @property {'image' | 'kernel' | 'self' | 'none' | null} measured the least that was appraised on a web server
 * @property {string | null} attestedAt the time of the seal, or of the key proof while the response is provisional
 * @property {string | null} release the policy's name for the software that answered, if the evidence shows one
 * @property {string | null} sourceUrl of that release, as the policy gives it
 * @property {string | null} commit likewise
 * @property {string | null} issuer who certified the web server, unless the policy lists it
 * @property {number | null} policySequence of the signed policy that the response passed under
 * @property {SourceVerdict[]} sources the back ends that it was made from; after a failure, as far as they were judged
 */

/** From the least to the most. */
const MEASURED = /** @type {const} */ (['none', 'self', 'kernel', 'image']);

/**
 * @param {number} status
 * @param {{ epoch: CheckedEpoch }} key under which the response has passed step 5
 * @param {CheckedEpoch} [sealedBy] under which it has passed step 6
 * @param {readonly Judged[]} [sources] that have passed
 * @returns {Verdict}
 */
export function verified(status, key, sealedBy, sources = []) {
  const newest = sealedBy ?? key.epoch;
  const ofSources = sources.flatMap((source) => [source.key?.epoch ?? [], source.sealedBy ?? []].flat());
  const parties = [key.epoch, newest, ...ofSources].flatMap(({ web, clock }) => [web, clock]);
  return {
    verdict: sealedBy && sources.every((source) => source.sealedBy) ? 'sealed' : 'provisional',
    reason: null,
    detail: null,
    status,
    machine: key.epoch.web.machine.name,
    root: ROOTS[Math.min(...parties.map(({ machine }) => ROOTS.indexOf(machine.root)))],
    measured: MEASURED[Math.min(...[key.epoch, ...ofSources].map(({ web }) => MEASURED.indexOf(measuredOn(web))))],
    attestedAt: toInstant(newest.time),
    release: newest.web.release?.name ?? null,
    sourceUrl: newest.web.release?.sourceUrl ?? null,
    commit: newest.web.release?.commit ?? null,
    issuer: key.epoch.web.machine.issuer ?? null,
    policySequence: newest.policy.sequence ?? null,
    sources: verdictsOf(sources),
  };
}

/**
 * @param {'rejected' | 'unavailable'} verdict
 * @param {Verdict['reason']} reason
 * @param {string} detail
 * @param {SourceVerdict[]} [sources]
 * @returns {Verdict}
 */
export function failed(verdict, reason, detail, sources = []) {
  const server = { status: null, machine: null, root: null, measured: null, attestedAt: null };
  const software = { release: null, sourceUrl: null, commit: null };
  return { verdict, reason, detail, ...server, ...software, issuer: null, policySequence: null, sources };
}

/** @param {Party} web */
function measuredOn({ measurements, release }) {
  if (release?.image) {
    return 'image';
  } else if (measurements.ima) {
    return 'kernel';
  }
  return measurements.application ? 'self' : 'none';
}
