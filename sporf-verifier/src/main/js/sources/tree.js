// What follows for a response from all its sources.

import { Outage } from '../client/error.js';
import { Rejection } from '../wire/rejection.js';
import { printable } from '../wire/text.js';
import { MAX_DEPTH, MAX_SOURCES } from './list.js';
import { matchesRoute } from './required.js';
import { verdictsOf } from './verdicts.js';

/**
 * @import { Policy } from '../policy/policy.js'
 * @import { Reason } from '../wire/rejection.js'
 * @import { Judged } from './judge.js'
 */

/**
 * The report on one exchange with a back end that a response was made from. What is not known is null.
 *
 * @typedef {object} SourceVerdict
 * @property {string} origin as its caller reached it
 * @property {string | null} machine
 * @property {string | null} release
 * @property {'sealed' | 'provisional' | 'rejected' | 'unavailable'} verdict of this exchange; its sources have their own
 * @property {Reason | 'expired' | null} reason
 * @property {string} [disclosed] the signature base, if its caller discloses that and it has verified
 * @property {SourceVerdict[]} sources
 */

/** @typedef {{ origin: string, path: string }} Route */

/**
 * Step T4. What this verifier has found itself says most, and a rejection more than an outage.
 *
 * @param {Policy} policy
 * @param {Route} route of the request
 * @param {Judged[]} all
 * @param {boolean} [overflowed]
 */
export function requirePassed(policy, route, all, overflowed) {
  const failure = rejectionOf(all) ?? (overflowed ? overflow() : missing(policy, route, all)) ?? outageOf(all);
  if (failure) {
    failure.sources = verdictsOf(all);
    throw failure;
  }
  return all;
}

/**
 * A line for each source at any depth, for people.
 *
 * @param {readonly SourceVerdict[]} sources
 * @returns {string[]}
 */
export function describeSources(sources) {
  return sources.flatMap(({ origin, machine, release, verdict, sources: own }) => [
    `${origin} (${[machine, release && `release ${release}`, verdict].filter(Boolean).join(', ')})`,
    ...describeSources(own),
  ]);
}

/** @param {Judged[]} all */
function rejectionOf(all) {
  const rejected = all.flatMap(({ failure, ...source }) => (failure instanceof Rejection ? [{ ...source, failure }] : []));
  // A back end that its caller rejected may only have passed on a rejection from farther away.
  const worst =
    rejected.find(({ failure }) => failure.reason !== 'source-rejected') ??
    rejected.sort((one, other) => other.via.length - one.via.length).at(0);
  return worst && new Rejection(worst.failure.reason, blame(worst, worst.failure.detail));
}

function overflow() {
  return new Rejection(
    'source-missing',
    `the response has more sources than it can list: at most ${MAX_SOURCES}, to a depth of ${MAX_DEPTH}. ` +
      'Have its handlers make fewer calls',
  );
}

/**
 * @param {Policy} policy
 * @param {Route} route
 * @param {Judged[]} all
 */
function missing({ requiredSources }, route, all) {
  for (const { origin, path, sources } of requiredSources) {
    const absent = sources.find((wanted) => !all.some((source) => source.origin === wanted));
    if (absent && origin === route.origin && matchesRoute(path, route.path)) {
      return new Rejection(
        'source-missing',
        `the policy requires the source ${absent} for ${printable(origin + path)}, and the response lists none. ` +
          'Check that its handler calls that through a client with sources turned on',
      );
    }
  }
  return undefined;
}

/** @param {Judged[]} all */
function outageOf(all) {
  const lost = all.find(({ failure }) => failure);
  const cause = lost?.failure;
  return lost && cause instanceof Outage ? new Outage(blame(lost, cause.message), { status: cause.status, cause }) : undefined;
}

/**
 * @param {Judged} source
 * @param {string} detail
 */
function blame({ origin, machine }, detail) {
  return `the source ${origin}${machine === undefined ? '' : ` (${printable(machine)})`}: ${detail}`;
}
