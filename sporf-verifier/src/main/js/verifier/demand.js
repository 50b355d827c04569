import { Rejection } from '../wire/rejection.js';
import { printable } from '../wire/text.js';

/** @import { Party } from './attestation.js' */

/**
 * The release that a caller insists on, or the least.
 *
 * @typedef {{ release?: string | null, minRelease?: string | null }} Demand
 */

const VERSION = /^(\D*)(\d+(?:\.\d+)*)((?:-[0-9A-Za-z]|\.[A-Za-z])[0-9A-Za-z.-]*)?(?:\+[0-9A-Za-z.-]*)?$/;

/**
 * @param {Demand} options
 * @returns {Demand}
 */
export function readDemand({ release, minRelease }) {
  for (const [option, name] of Object.entries({ release, minRelease })) {
    if (name !== undefined && name !== null && (typeof name !== 'string' || !name.trim())) {
      throw new TypeError(`The option ${option} must be the name of a release, such as '1.5'`);
    }
  }
  return { release, minRelease };
}

/**
 * @param {Demand} demand
 * @param {Party} web
 */
export function checkDemand({ release, minRelease }, web) {
  const running = web.release?.name;
  if (release && release !== running) {
    throw rejection(web, `${printable(release)} is required`);
  }
  if (minRelease && minRelease !== running) {
    const order = running === undefined ? -1 : compareVersions(running, minRelease);
    if (order === undefined || order < 0) {
      const note = order === undefined ? '. The two cannot be compared as versions' : '';
      throw rejection(web, `at least ${printable(minRelease)} is required${note}`);
    }
  }
}

/**
 * Below zero if the first is the earlier. Undefined unless both are versions with the same text before their numbers.
 *
 * @param {string} first
 * @param {string} second
 */
export function compareVersions(first, second) {
  const a = VERSION.exec(first);
  const b = VERSION.exec(second);
  if (!a || !b || a[1] !== b[1]) {
    return undefined;
  }
  // A qualifier marks what comes before the release itself.
  return compareParts(a[2], b[2], '0') || (a[3] && b[3] ? compareParts(a[3], b[3], '') : Number(!a[3]) - Number(!b[3]));
}

/**
 * @param {string} first
 * @param {string} second
 * @param {string} padding
 */
function compareParts(first, second, padding) {
  const [ours, theirs] = [first, second].map((text) => text.toLowerCase().match(/\d+|[a-z]+/g) ?? []);
  for (let i = 0; i < Math.max(ours.length, theirs.length); i++) {
    const pair = [ours[i] ?? padding, theirs[i] ?? padding];
    const [a, b] = pair.every((part) => /^\d/.test(part)) ? pair.map(BigInt) : pair;
    if (a !== b) {
      return a < b ? -1 : 1;
    }
  }
  return 0;
}

/**
 * @param {Party} web
 * @param {string} demand
 */
function rejection({ machine, release }, demand) {
  const found = release ? `runs release ${printable(release.name)}` : 'shows no release that the policy lists';
  return new Rejection('wrong-release', `${printable(machine.name)} ${found}, and ${demand}`);
}
