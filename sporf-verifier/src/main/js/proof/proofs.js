// Proofs as they come, not yet checked.

import { Envelope } from '../envelope/envelope.js';
import { str, u64 } from '../wire/bytes.js';
import { sha256 } from '../wire/sha256.js';
import { parseHex, toHex } from '../wire/text.js';

/**
 * @import { Bytes } from '../wire/bytes.js'
 * @import { JsonValue } from '../wire/json-value.js'
 * @import { Inclusion, KeyLeaf } from './merkle.js'
 */

/**
 * What a machine says about itself.
 *
 * @typedef {object} Attestation
 * @property {string} machine the hash of its attestation key, in hex
 * @property {string} run
 * @property {Bytes} attest a TPMS_ATTEST
 * @property {Bytes} signature a TPMT_SIGNATURE over it
 * @property {ReadonlyMap<number, Bytes>} pcrs in ascending order
 * @property {Record<LogName, Counted>} logs
 * @property {Envelope | undefined} certificate of its attestation key, which no quote covers
 */

/**
 * What an attestation says of one log. The count is not quoted: only the head is.
 *
 * @typedef {object} Counted
 * @property {number} count 0 if the machine has no such log
 * @property {Bytes | undefined} head what that many entries must replay to; undefined if its PCR was not quoted
 */

/**
 * @typedef {'boot' | 'ima' | 'application'} LogName
 * @typedef {{ unixMillis: number, size: number, root: Bytes, attestation: Attestation }} AttestedTime
 * @typedef {{ size: number, root: Bytes, time: AttestedTime, attestation: Attestation }} Epoch
 * @typedef {KeyLeaf & Inclusion} ListedKey
 * @typedef {{ epoch: Epoch, keys: ListedKey[] }} KeyProof
 * @typedef {{ epoch: Epoch, leaves: Inclusion[] }} Seal
 * @typedef {{ size: number, root: Bytes, currentAt: number } & Inclusion} StaticTree
 * @typedef {{ epoch: Epoch, tree: StaticTree, files: ({ name: string } & Inclusion)[] }} StaticProof
 */

/**
 * The kinds of log, in the order in which they are appraised. A log's head is in its PCR, and a machine may lack such a
 * log. Without a PCR, the attestation states the head. The quote's qualifying data binds that of the application log,
 * which every machine has. The boot log is one entry, whose events the PCRs vouch for.
 *
 * @type {Readonly<Record<LogName, { pcr?: number, adviceIfAbsent: string }>>}
 */
export const LOG_KINDS = {
  boot: { adviceIfAbsent: "Check sporf.boot.log, and that machine's start-up log" },
  ima: { pcr: 10, adviceIfAbsent: 'Check sporf.ima.log on that machine' },
  application: { adviceIfAbsent: "Check that machine's start-up log" },
};

/** Those whose entries are each a name and a digest, for a baseline to allow. */
export const LOG_NAMES = /** @type {const} */ (['ima', 'application']);
const ALL_LOGS = /** @type {const} */ (['boot', ...LOG_NAMES]);

const RUN_LENGTH = 16;
const CERTIFICATE_TYPE = 'application/vnd.sporf.machine+json';

/**
 * @param {JsonValue} json
 * @returns {KeyProof}
 */
export function readKeyProof(json) {
  return { epoch: readEpoch(json.get('epoch')), keys: json.get('keys').items().map(readKey) };
}

/**
 * @param {JsonValue} json
 * @returns {Seal}
 */
export function readSeal(json) {
  return { epoch: readEpoch(json.get('epoch')), leaves: json.get('leaves').items().map(readInclusion) };
}

/**
 * @param {JsonValue} json
 * @param {AttestedTime} [held] what fills in a dense seal
 * @returns {AttestedTime}
 */
export function readTime(json, held) {
  return {
    unixMillis: json.get('unixMillis').number(),
    size: json.get('size').number(),
    root: json.get('root').hash(),
    attestation: readAttestation(json.get('attestation'), held?.attestation),
  };
}

/**
 * @param {JsonValue} json
 * @returns {Inclusion}
 */
export function readInclusion(json) {
  return { index: json.get('index').number(), path: json.get('path').items().map((hash) => hash.hash()) };
}

/**
 * Reads an object whose names are PCRs' numbers, in ascending order.
 *
 * @template T
 * @param {JsonValue} json
 * @param {(value: JsonValue) => T} read
 */
export function readByPcr(json, read) {
  const entries = Array.from(json.fields(), ([index, value]) => {
    if (!/^(?:0|[1-9][0-9]{0,3})$/.test(index)) {
      throw value.malformed('expected a PCR\'s number as the name, such as "7"');
    }
    return /** @type {const} */ ([Number(index), read(value)]);
  });
  return new Map(entries.sort(([one], [other]) => one - other));
}

/**
 * What the quote of an epoch must carry.
 *
 * @param {Epoch} epoch
 */
export function epochQualifyingData({ size, root, time, attestation }) {
  const timeHash = sha256(time.attestation.attest, time.attestation.signature);
  return qualifyingData('sporf-epoch-1', attestation, [u64(size), root, timeHash]);
}

/**
 * What the quote of a time must carry.
 *
 * @param {AttestedTime} time
 */
export function timeQualifyingData({ unixMillis, size, root, attestation }) {
  return qualifyingData('sporf-time-1', attestation, [u64(unixMillis), u64(size), root]);
}

/**
 * @param {string} label
 * @param {Attestation} attestation
 * @param {Bytes[]} payload
 */
function qualifyingData(label, { run, logs }, payload) {
  return sha256(str(label), parseHex(run, RUN_LENGTH), /** @type {Bytes} */ (logs.application.head), ...payload);
}

/**
 * @param {JsonValue} json
 * @param {Epoch} [held] what fills in a dense seal
 * @returns {Epoch}
 */
export function readEpoch(json, held) {
  return {
    size: json.get('size').number(),
    root: json.get('root').hash(),
    time: readTime(json.get('time'), held?.time),
    attestation: readAttestation(json.get('attestation'), held?.attestation),
  };
}

/**
 * @param {JsonValue} json
 * @returns {ListedKey}
 */
function readKey(json) {
  return {
    id: json.get('id').text(),
    alg: json.get('alg').text(),
    publicKey: json.get('publicKey').base64(),
    notAfter: json.get('notAfter').number(),
    ...readInclusion(json),
  };
}

/**
 * @param {JsonValue} json
 * @param {Attestation} [held] whose state it has, if it names no machine
 * @returns {Attestation}
 */
function readAttestation(json, held) {
  const quote = { attest: json.get('attest').base64(), signature: json.get('signature').base64() };
  if (held && !json.find('machine')) {
    return { ...held, ...quote };
  }
  const pcrs = readByPcr(json.get('pcrs'), (value) => value.hash());
  const logs = ALL_LOGS.map((name) => [name, readCounted(json.get('logs'), name, pcrs)]);
  const certificate = json.find('certificate');
  return {
    machine: toHex(json.get('machine').hash()),
    run: toHex(json.get('run').parse((run) => parseHex(run, RUN_LENGTH))),
    ...quote,
    pcrs,
    logs: Object.fromEntries(logs),
    certificate: certificate && new Envelope(certificate, CERTIFICATE_TYPE),
  };
}

/**
 * @param {JsonValue} logs
 * @param {LogName} name
 * @param {ReadonlyMap<number, Bytes>} pcrs
 * @returns {Counted}
 */
function readCounted(logs, name, pcrs) {
  const { pcr } = LOG_KINDS[name];
  if (name === 'boot' && !logs.find(name)) {
    return { count: 0, head: undefined };
  }
  return pcr === undefined
    ? { count: logs.get(name).get('count').number(), head: logs.get(name).get('head').hash() }
    : { count: logs.find(name)?.get('count').number() ?? 0, head: pcrs.get(pcr) };
}
