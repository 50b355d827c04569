// Hostile code can append any event, but cannot take back its own. So no event is a wildcard: each is listed, or its
// content shows that it is no code. Only events before a PCR's first listed one are free, so that a kernel, its command
// line and its initrd are one exact sequence.

import { latin1 } from '../wire/bytes.js';
import { sha256 } from '../wire/sha256.js';
import { printable, toHex } from '../wire/text.js';
import { SEPARATOR, SOFTWARE_PCRS } from './boot-log.js';
import { descriptionOf } from './description.js';
import { FILE_PCR, isHarmless, PREFIX } from './grub.js';

/**
 * @import { AllowedBoot } from '../policy/boots.js'
 * @import { Bytes } from '../wire/bytes.js'
 * @import { BootEvent, BootLog } from './boot-log.js'
 */

const PROGRAM_PCR = 4;
/** What firmware may put before the first program in PCR 4, which varies with its maker. */
const FIRMWARE_MARKS = [toHex(sha256(latin1('Calling EFI Application from Boot Option'))), SEPARATOR];

/**
 * How a log differs from the nearest of the allowed boots, and of those the newest. No differences means a pass.
 *
 * @param {readonly AllowedBoot[]} boots
 * @param {BootLog} log
 */
export function matchBoot(boots, log) {
  return boots
    .map((boot) => ({ nearest: boot.name, differences: differences(boot, log) }))
    .reduce((best, match) => (match.differences.length <= best.differences.length ? match : best));
}

/**
 * Whether a `boot_aggregate` is the hash of the quoted PCRs 0 to 9, or of 0 to 7 as before Linux 5.8. A boot log that
 * they vouch for gives their values before systemd ran.
 *
 * @param {string} digest
 * @param {ReadonlyMap<number, Bytes>} quoted
 * @param {BootLog | undefined} log
 */
export function sumsUp(digest, quoted, log) {
  return [8, 10].some((length) => {
    const values = Array.from({ length }, (_, pcr) => (log?.explains(pcr, quoted) ? log.pcr(pcr) : quoted.get(pcr)));
    return values.every((value) => value !== undefined) && digest === `sha256:${toHex(sha256(...values))}`;
  });
}

/**
 * @param {AllowedBoot} boot
 * @param {BootLog} log
 */
function differences(boot, log) {
  const state = boot.secureBoot === log.isSecureBoot ? [] : [`Secure Boot is ${log.isSecureBoot ? 'on' : 'off'}`];
  return [...state, ...SOFTWARE_PCRS.flatMap((pcr) => differencesIn(pcr, boot, log.events(pcr)))];
}

/**
 * @param {number} pcr
 * @param {AllowedBoot} boot
 * @param {BootEvent[]} events
 */
function differencesIn(pcr, boot, events) {
  const expected = boot.events.filter((event) => event.pcr === pcr);
  const start = events.findIndex((event) => event.digest === expected[0]?.digest || !isFree(event, boot));
  const rest = start < 0 ? [] : events.slice(start);
  let at = 0;
  while (at < rest.length && rest[at].digest === expected[at]?.digest) {
    at++;
  }
  if (at === rest.length && at === expected.length) {
    return [];
  }

  // The verdict is settled, and the rest only words it.
  const found = rest
    .filter((event) => !expected.some(({ digest }) => digest === event.digest) && !isFree(event, boot))
    .map((event) => `PCR ${pcr} has ${describe(event, descriptionOf(event))}`);
  if (found.length > 0) {
    return [...new Set(found)];
  }
  return at < rest.length
    ? [`PCR ${pcr} has, out of place, ${describe(rest[at], descriptionOf(rest[at]))}`]
    : [`PCR ${pcr} lacks ${describe(expected[at], expected[at].description)}`];
}

/**
 * @param {BootEvent} event
 * @param {AllowedBoot} boot
 */
function isFree(event, { grub }) {
  if (event.pcr === PROGRAM_PCR) {
    return FIRMWARE_MARKS.includes(event.digest);
  }
  return (
    grub !== undefined &&
    (grub.some(({ pcr, digest }) => pcr === event.pcr && digest === event.digest) || isHarmless(event))
  );
}

/**
 * @param {{ pcr: number, digest: string }} event
 * @param {string} description
 */
function describe({ pcr, digest }, description) {
  let kind = 'the event';
  if (pcr === PROGRAM_PCR) {
    kind = 'the program';
  } else if (/^(?:kernel_cmdline: |grub_kernel_cmdline |LOADED_IMAGE::LoadOptions$)/.test(description)) {
    kind = "the kernel's command line";
  } else if (PREFIX.test(description)) {
    kind = "GRUB's command";
  } else if (pcr === FILE_PCR) {
    kind = 'the file';
  }
  const text = description.replace(PREFIX, '');
  return `${kind} ${text ? `"${printable(text)}" ` : ''}with sha256:${digest}`;
}
