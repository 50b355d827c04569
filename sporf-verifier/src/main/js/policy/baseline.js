import { pause, shouldPause } from '../measurement/pause.js';
import { LOG_NAMES, readByPcr } from '../proof/proofs.js';
import { fileSignatureOf } from '../signer/file-signature.js';
import { parseSignerKey } from '../signer/signer-key.js';
import { excludes } from './exclude.js';
import { parseDigest, parseKeyText, parsePcrValue, refuseUnknownFields } from './spelling.js';

/**
 * @import { LogEntry } from '../measurement/log-reader.js'
 * @import { LogName } from '../proof/proofs.js'
 * @import { SignerKey } from '../signer/signer-key.js'
 * @import { JsonValue } from '../wire/json-value.js'
 */

/**
 * The states that a machine may be in. A PCR or log that is not named here is not appraised.
 *
 * @typedef {object} Baseline
 * @property {string} name
 * @property {ReadonlyMap<number, string[]>} pcrs the allowed values of each pinned PCR, in hex
 * @property {ReadonlyMap<LogName, LogBaseline>} logs in the order in which they are appraised
 */

/**
 * What one log may hold, and what it must.
 *
 * @typedef {object} LogBaseline
 * @property {(entry: LogEntry) => boolean} allows
 * @property {ReadonlySet<string>} required names whose absence shows that measuring is off
 */

/**
 * @param {string} name
 * @param {JsonValue} json
 * @returns {Promise<Baseline>}
 */
export async function readBaseline(name, json) {
  refuseUnknownFields(json, ['pcrs', ...LOG_NAMES]);
  const logs = new Map();
  for (const logName of LOG_NAMES) {
    const log = json.find(logName);
    if (log) {
      logs.set(logName, await readLog(log));
    }
  }
  const pcrs = json.find('pcrs');
  return { name, logs, pcrs: pcrs ? readByPcr(pcrs, (values) => readAll(values, parsePcrValue)) : new Map() };
}

/**
 * @param {JsonValue} json
 * @returns {Promise<LogBaseline>}
 */
async function readLog(json) {
  refuseUnknownFields(json, ['digests', 'required', 'excludes', 'allowViolations', 'signers', 'releases']);
  /** @type {Map<string, string[]>} */
  const digests = new Map();
  for (const group of [json.find('digests'), ...(json.find('releases')?.fields().values() ?? [])]) {
    for (const [name, values] of group?.fields() ?? []) {
      digests.set(name, readAll(values, parseDigest).concat(digests.get(name) ?? []));
      if (shouldPause()) {
        await pause();
      }
    }
  }
  const required = new Set(readAll(json.find('required'), String));
  const patterns = readAll(json.find('excludes'), String);
  const allowViolations = json.find('allowViolations')?.bool() ?? false;
  const signers = json.find('signers')?.items().map(readSigner) ?? [];
  return {
    required,
    allows(entry) {
      const { isViolation, name, digest } = entry;
      // A violation's name and digest are not authenticated, so they cannot vouch for it.
      if (isViolation) {
        return allowViolations;
      }
      return (
        digests.get(name)?.includes(digest) ||
        patterns.some((pattern) => excludes(pattern, name)) ||
        isSigned(entry, signers)
      );
    },
  };
}

/** @param {JsonValue} json */
function readSigner(json) {
  refuseUnknownFields(json, ['name', 'publicKey']);
  json.get('name').text(); // It is for people, but must be there.
  return json.get('publicKey').parse((text) => parseSignerKey(parseKeyText(text)));
}

/**
 * The header's key id is no help: it comes from a certificate, which a policy does not hold.
 *
 * @param {LogEntry} entry
 * @param {SignerKey[]} signers
 */
function isSigned(entry, signers) {
  const signature = fileSignatureOf(entry);
  return signature !== undefined && signers.some((hasMade) => hasMade(signature));
}

/**
 * @param {JsonValue | undefined} array
 * @param {(text: string) => string} parser
 */
function readAll(array, parser) {
  return array?.items().map((item) => item.parse(parser)) ?? [];
}
