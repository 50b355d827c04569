// The rest of attestation step 3, for a baseline that demands an image.

import { sha256 } from '../wire/sha256.js';
import { printable, toHex } from '../wire/text.js';
import { follows } from './boot-log.js';

/**
 * @import { ListedImage } from '../policy/image.js'
 * @import { Release } from '../policy/release.js'
 * @import { Bytes } from '../wire/bytes.js'
 */

const PROGRAM_PCR = 4;
const MEANINGS = new Map([
  [4, 'the firmware started another image, or another program too'],
  [8, 'a boot loader ran'],
  [9, 'the kernel got another command line or initrd'],
  [11, 'the stub measured other sections'],
  [12, 'a command line, add-on or credential came from outside the image'],
  [13, 'a system extension was loaded'],
  [14, 'shim ran'],
]);

/**
 * The releases whose image fits all the quoted PCRs, oldest first. If there are none, how the nearest differs.
 *
 * @param {readonly Release[]} releases
 * @param {readonly Bytes[]} prefixes
 * @param {ReadonlyMap<number, Bytes>} quoted
 * @returns {{ booted: Release[], whyNot?: string }}
 */
export function matchImage(releases, prefixes, quoted) {
  if (prefixes.length === 0) {
    return { booted: [], whyNot: 'No machine has been enrolled under it' };
  }
  const candidates = releases.flatMap((release) =>
    release.image ? [{ release, differing: differing(release.image, prefixes, quoted) }] : [],
  );
  const booted = candidates.filter(({ differing }) => differing.length === 0).map(({ release }) => release);
  if (booted.length > 0) {
    return { booted };
  } else if (candidates.length === 0) {
    return { booted, whyNot: 'It has no release with an image' };
  }
  const nearest = candidates.reduce((older, newer) => (distance(older) < distance(newer) ? older : newer));
  const differences = nearest.differing.map((index) => {
    const value = quoted.get(index);
    return `PCR ${index} is ${value ? `${toHex(value)}: ${MEANINGS.get(index)}` : 'not quoted'}`;
  });
  return { booted, whyNot: `Unlike release ${printable(nearest.release.name)}, ${differences.join('; ')}` };
}

/**
 * @param {ListedImage} image
 * @param {readonly Bytes[]} prefixes
 * @param {ReadonlyMap<number, Bytes>} quoted
 */
function differing({ uki, kernel, pcrs }, prefixes, quoted) {
  const started = prefixes.map((prefix) => sha256(prefix, uki));
  const programs = kernel ? [...started, ...started.map((value) => sha256(value, kernel))] : started;
  return [...new Map([[PROGRAM_PCR, programs], ...pcrs])].flatMap(([index, allowed]) => {
    const value = quoted.get(index);
    return value && allowed.some((left) => follows(index, left, value)) ? [] : [index];
  });
}

/**
 * PCR 4 outweighs all the others, since it says which image this is.
 *
 * @param {{ differing: number[] }} candidate
 */
function distance({ differing }) {
  return differing.length + (differing.includes(PROGRAM_PCR) ? MEANINGS.size : 0);
}
