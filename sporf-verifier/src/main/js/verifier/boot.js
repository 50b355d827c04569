// What an attestation's steps add for a baseline that appraises the boot.

import { BootLog } from '../boot/boot-log.js';
import { matchBoot } from '../boot/boot-match.js';
import { matchImage } from '../boot/image-match.js';
import { Listing } from '../policy/release.js';
import { malformed, Rejection, within } from '../wire/rejection.js';
import { printable } from '../wire/text.js';
import { baselineOf, on, replay, requireNo } from './attestation.js';
import { incomplete, lacking, unconfirmed } from './release-match.js';

export { sumsUp } from '../boot/boot-match.js';
export { readBoots } from '../policy/boots.js';
export { readHash, readImage } from '../policy/image.js';

/**
 * @import { LogBaseline } from '../policy/baseline.js'
 * @import { Machine } from '../policy/policy.js'
 * @import { Release } from '../policy/release.js'
 * @import { Attestation, LogName } from '../proof/proofs.js'
 * @import { LogSource } from './attestation.js'
 * @import { Evidence } from './release-match.js'
 */

const NAMED_EVENTS = 6;

/**
 * Only to get the boot log by, whose one entry holds the events.
 *
 * @type {LogBaseline}
 */
export const BOOT_ENTRY = {
  log: 'ima',
  releases: [],
  required: new Set(),
  former: new Listing(),
  lists: () => false,
  allows: () => false,
  defers: () => true,
};

/**
 * The releases whose image was booted, if the baseline demands one.
 *
 * @param {Machine} machine
 * @param {Attestation} attestation
 */
export function checkImage(machine, { pcrs }) {
  const { releases, imagePrefixes } = machine.baseline;
  const match = imagePrefixes && matchImage(releases, imagePrefixes, pcrs);
  if (match?.booted.length === 0) {
    throw new Rejection(
      'pcr-not-allowed',
      `${on(machine)}, the boot is of no image that ${baselineOf(machine)} allows. ${match.whyNot}. ` +
        'If a new image is meant to run, add it with policy add --uki',
    );
  }
  return match?.booted;
}

/**
 * The rest of step 3.
 *
 * @param {Machine} machine
 * @param {Attestation} attestation
 * @param {LogSource} logs
 */
export async function checkBoot(machine, { run, pcrs, logs: { boot } }, logs) {
  const { log, subject } = await replay({ machine, run, name: 'boot', ...boot, baseline: BOOT_ENTRY }, logs);
  const events = within(`${subject} does not parse`, () => {
    if (!log.deferred?.thirdField) {
      throw malformed('its entry has no third field');
    }
    return new BootLog(log.deferred.thirdField);
  });
  requireNo(events.mismatch(pcrs), subject);
  const { nearest, differences } = matchBoot(machine.baseline.boots, events);
  if (differences.length > 0) {
    throw new Rejection(
      'pcr-not-allowed',
      `${on(machine)}, the boot is none that ${baselineOf(machine)} allows. Unlike "${printable(nearest)}", ` +
        `${differences.slice(0, NAMED_EVENTS).join('; ')}. ` +
        'If that was meant to change, add the boot or enrol the machine again',
    );
  }
  return events;
}

/**
 * Several releases may have one image. Of those that the logs bear out, the newest is named.
 *
 * @param {readonly Release[]} booted at least one
 * @param {Partial<Record<LogName, Evidence>>} logs
 */
export function releaseOnImage(booted, { ima, application }) {
  const faults = booted.map((release) => (application && against(application, release)) ?? (ima && against(ima, release)));
  const newest = faults.lastIndexOf(undefined);
  if (newest < 0) {
    throw faults[faults.length - 1];
  }
  return booted[newest];
}

/**
 * Why this log is not that of a machine which booted this release's image.
 *
 * @param {Evidence} evidence
 * @param {Release} booted
 */
function against(evidence, booted) {
  const { baseline, tally, count, subject } = evidence;
  // One that lists no application takes those that have no image.
  const own = baseline.releases.filter((other) => other === booted || (booted.application.size === 0 && !other.image));
  // An image always reboots, so its kernel's list has no excuse for another release's files.
  const stranger = tally
    .binding(count)
    .find(({ name, digest }) => !own.some((one) => one[baseline.log].lists(name, digest)) && !baseline.lists(name, digest));
  if (stranger) {
    return new Rejection(
      'measurement-not-allowed',
      `${subject} has ${printable(stranger.name)} of another release than ${printable(booted.name)}, whose image was booted`,
    );
  }
  const lack = baseline.log === 'ima' ? unconfirmed(evidence, booted) : lacking(evidence, booted)[0];
  return lack === undefined ? undefined : incomplete(evidence, lack, booted);
}
