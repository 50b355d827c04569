// Attestation step 5: which release a machine's logs show.

import { Rejection } from '../wire/rejection.js';
import { printable } from '../wire/text.js';

/**
 * @import { ReleaseTally } from '../measurement/release-tally.js'
 * @import { LogBaseline } from '../policy/baseline.js'
 * @import { Release } from '../policy/release.js'
 * @import { LogName } from '../proof/proofs.js'
 */

/**
 * A log as far as its quote counts, and what to call it in a rejection.
 *
 * @typedef {{ baseline: LogBaseline, tally: ReleaseTally, count: number, subject: string }} Evidence
 */

/**
 * @param {Partial<Record<LogName, Evidence>>} logs those that were appraised
 * @returns {Release | undefined} undefined if they show none and need none
 */
export function matchRelease({ ima, application }) {
  if (!application) {
    return ima && best(ima.tally.shown(ima.count), (release) => release.ima.size);
  }
  const shown = application.tally.shown(application.count);
  if (shown.length === 0) {
    if (application.tally.isBound(application.count)) {
      throw againstNearest(application);
    }
    return undefined;
  }
  const size = (/** @type {Release} */ release) => release.application.size;
  const confirmed = shown.filter((release) => !ima || unconfirmed(ima, release) === undefined);
  if (ima && confirmed.length === 0) {
    const release = best(shown, size);
    throw incomplete(ima, String(unconfirmed(ima, release)), release);
  }
  return best(confirmed, size);
}

/**
 * @param {Evidence} log
 * @param {Release} release
 */
export function lacking({ tally, count }, { application }) {
  return [...application.digests].flatMap(([name, digests]) =>
    [...digests].flatMap((digest) => (tally.holds(name, digest, count) ? [] : [name])),
  );
}

/**
 * The first of a release's files that the kernel's list must hold and does not.
 *
 * @param {Evidence} ima
 * @param {Release} release
 */
export function unconfirmed({ baseline, tally, count }, release) {
  return [...baseline.required].find((name) => {
    const digests = release.ima.digests.get(name);
    return digests && ![...digests].some((digest) => tally.holds(name, digest, count));
  });
}

/** @param {Evidence} log */
function againstNearest(log) {
  const { tally, count } = log;
  const releases = log.baseline.releases.filter(({ application }) => application.size > 0);
  const binding = tally.binding(count);
  const foreign = (/** @type {Release} */ { application }) =>
    binding.filter(({ name, digest }) => !application.lists(name, digest));
  const nearest = best(releases, (release) => -foreign(release).length - lacking(log, release).length);
  const [stranger] = foreign(nearest);
  if (!stranger) {
    return incomplete(log, lacking(log, nearest)[0], nearest);
  }
  const home = best(releases, ({ application }) => Number(application.lists(stranger.name, stranger.digest)));
  const rival = foreign(home).find(({ name, digest }) => nearest.application.lists(name, digest));
  const beside = rival ? `beside ${printable(rival.name)} of` : 'which is no part of the nearest,';
  return new Rejection(
    'measurement-not-allowed',
    `${log.subject} has ${printable(stranger.name)} of release ${printable(home.name)}, ${beside} release ` +
      `${printable(nearest.name)}. Deploy one release, whole`,
  );
}

/**
 * @param {Evidence} log
 * @param {string} name
 * @param {Release} release
 */
export function incomplete({ subject }, name, release) {
  return new Rejection(
    'measurement-missing',
    `${subject} lacks ${printable(name)} of release ${printable(release.name)}. Deploy one release, whole`,
  );
}

/**
 * The newest of those with the highest score.
 *
 * @param {readonly Release[]} releases
 * @param {(release: Release) => number} score
 */
function best(releases, score) {
  const scores = releases.map(score);
  return releases[scores.lastIndexOf(scores.reduce((a, b) => Math.max(a, b), -Infinity))];
}
