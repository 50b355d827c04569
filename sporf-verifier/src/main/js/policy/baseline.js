import { parts } from '../parts/parts.js';
import { LOG_NAMES, readByPcr } from '../proof/proofs.js';
import { excludes } from './exclude.js';
import { Listing, readReleases } from './release.js';
import { parsePcrValue, refuseBefore, refuseUnknownFields } from './spelling.js';

/**
 * @import { LogEntry } from '../measurement/log-reader.js'
 * @import { LogName } from '../proof/proofs.js'
 * @import { Bytes } from '../wire/bytes.js'
 * @import { JsonValue } from '../wire/json-value.js'
 * @import { AllowedBoot } from './boots.js'
 * @import { Release } from './release.js'
 */

/**
 * The states that a machine may be in. A PCR or log that is not named here is not appraised.
 *
 * @typedef {object} Baseline
 * @property {string} name
 * @property {ReadonlyMap<number, string[]>} pcrs the allowed values of each pinned PCR, in hex
 * @property {readonly AllowedBoot[]} boots if there are none, the boot log is not appraised
 * @property {readonly Bytes[] | undefined} imagePrefixes what PCR 4 may hold before an image, if one is demanded
 * @property {readonly Release[]} releases oldest first
 * @property {ReadonlyMap<LogName, LogBaseline>} logs in the order in which they are appraised
 */

/**
 * What one log may hold, and what it must.
 *
 * @typedef {object} LogBaseline
 * @property {Exclude<LogName, 'boot'>} log
 * @property {(entry: LogEntry) => boolean} [defers] whether a first entry is to be judged with the quote at hand
 * @property {readonly Release[]} releases the baseline's, oldest first
 * @property {(entry: LogEntry) => boolean} allows whatever the release
 * @property {(name: string, digest: string) => boolean} lists whether a digest, a group or an exclude allows this
 * @property {Listing} former the groups that are builds of the application, any of which could be running again
 * @property {ReadonlySet<string>} required names whose absence shows that measuring is off
 */

/**
 * @param {string} name
 * @param {JsonValue} json
 * @param {number} version
 * @returns {Promise<Baseline>}
 */
export async function readBaseline(name, json, version) {
  ['releases', 'boots', 'quotedAggregate', 'imagePrefixes'].forEach((field) => refuseBefore(2, version, json, field));
  refuseUnknownFields(json, ['pcrs', 'boots', 'quotedAggregate', 'imagePrefixes', ...LOG_NAMES, 'releases']);
  const prefixes = json.find('imagePrefixes');
  const imagePrefixes = prefixes?.items().map((await parts.boot()).readHash);
  const releases = await readReleases(json.find('releases'), imagePrefixes !== undefined);
  const logs = new Map();
  for (const logName of LOG_NAMES) {
    const log = json.find(logName);
    if (log) {
      logs.set(logName, { ...(await readLog(logName, log, version, releases)), log: logName });
    }
  }
  const ima = logs.get('ima');
  if (json.find('quotedAggregate')?.bool() && ima) {
    ima.defers = (/** @type {LogEntry} */ entry) =>
      !entry.isViolation && entry.name === 'boot_aggregate' && !ima.allows(entry);
  }
  if (logs.size === 0 && releases.length > 0 && !imagePrefixes) {
    const advice = 'add "application": {} or "ima" to the baseline';
    throw json.get('releases').malformed(`no log is appraised, so any code would pass; ${advice}`);
  }
  const pcrs = json.find('pcrs');
  const boots = json.find('boots') ? (await parts.boot()).readBoots(json.get('boots')) : [];
  const pinned = pcrs ? readByPcr(pcrs, (values) => readAll(values, parsePcrValue)) : new Map();
  return { name, logs, boots, imagePrefixes, releases, pcrs: pinned };
}

/**
 * @param {LogName} log
 * @param {JsonValue} json
 * @param {number} version
 * @param {readonly Release[]} releases
 * @returns {Promise<Omit<LogBaseline, 'log'>>}
 */
async function readLog(log, json, version, releases) {
  refuseBefore(2, version, json, 'formerReleases');
  refuseBefore(2, version, json, 'groups');
  if (version > 1 && json.find('releases')) {
    throw json.get('releases').malformed('version 2 calls these "groups", and lists whole releases beside the logs');
  }
  const field = version === 1 ? 'releases' : 'groups';
  refuseUnknownFields(json, ['digests', 'required', 'excludes', 'allowViolations', 'signers', field, 'formerReleases']);
  const groups = new Map(json.find(field)?.fields() ?? []);
  const marked = (json.find('formerReleases')?.items() ?? []).map((name) => {
    if (log !== 'ima' || !groups.has(name.text())) {
      throw name.malformed("expected the name of one of the ima log's groups");
    }
    return groups.get(name.text());
  });
  const former = await Listing.read([...new Set(marked)]);
  const digests = await Listing.read([json.find('digests'), ...groups.values()]);
  const required = new Set(readAll(json.find('required'), String));
  const patterns = readAll(json.find('excludes'), String);
  const allowViolations = json.find('allowViolations')?.bool() ?? false;
  const signers = json.find('signers')?.items() ?? [];
  const isSigned = signers.length > 0 ? (await parts.signers()).readSigners(signers) : () => false;
  /** @type {LogBaseline['lists']} */
  const lists = (name, digest) => digests.lists(name, digest) || patterns.some((pattern) => excludes(pattern, name));
  return {
    lists,
    required,
    releases,
    former,
    allows(entry) {
      const { isViolation, name, digest } = entry;
      // A violation's name and digest are not authenticated, so they cannot vouch for it.
      if (isViolation) {
        return allowViolations;
      }
      return lists(name, digest) || isSigned(entry);
    },
  };
}

/**
 * @param {JsonValue | undefined} array
 * @param {(text: string) => string} parser
 */
function readAll(array, parser) {
  return array?.items().map((item) => item.parse(parser)) ?? [];
}
