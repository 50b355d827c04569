import { Outage } from '../client/error.js';
import { parseTarget } from '../http/target.js';
import { ReplayedLog } from '../measurement/replayed-log.js';
import { parsePolicy } from '../policy/policy.js';
import { readKeyProof, readSeal } from '../proof/proofs.js';
import { checkPin } from '../published/publishers.js';
import { judgeUnder } from '../published/receipts.js';
import { readSourceOption } from '../published/source.js';
import { checkRecordedSources } from '../sources/recorded.js';
import { readDocument } from '../wire/json.js';
import { Rejection } from '../wire/rejection.js';
import { readDemand } from './demand.js';
import { checkEpoch } from './epoch.js';
import { findKey } from './key.js';
import { checkSeal } from './seal.js';
import { checkExchange } from './signed-exchange.js';
import { readStaticProof, StaticFile } from './static-file.js';
import { failed, verified } from './verdict.js';

/**
 * @import { Exchange } from '../http/exchange.js'
 * @import { Policy } from '../policy/policy.js'
 * @import { Pin } from '../published/publishers.js'
 * @import { JsonValue } from '../wire/json-value.js'
 * @import { LogSource } from './attestation.js'
 * @import { Demand } from './demand.js'
 * @import { Verdict } from './verdict.js'
 */

/**
 * @typedef {object} ReceiptOptions
 * @property {'sealed' | 'provisional'} [until] the least that will do. Without a seal, the signer chose the time
 * @property {number} [now] in Unix milliseconds, in place of this machine's clock. A later receipt is `stale`
 * @property {string | readonly string[]} [publisher] public keys as PEM, under which the receipt's own policy must verify
 * @property {number} [threshold] how many of them must have signed; one by default
 * @property {string} [release] the only release that may answer
 * @property {string} [minRelease] the least that may. Names are compared as versions
 */

/**
 * @typedef {{ policy: Policy, requireLiveAt?: (time: number) => void }} Terms
 * @typedef {(receipt: JsonValue) => Promise<Terms>} Judge says under what terms a receipt is verified
 */

const NO_SEAL =
  "the receipt has no seal, so its time is only the signer's word. Give { until: 'provisional' } if that will do";

const VERSION = 1;

/**
 * The work of the exported `verifyReceipt`.
 *
 * @param {object | string} receipt
 * @param {object | string | null} policy with a publisher, the newest signed one that is known, or its URL, or null
 * @param {ReceiptOptions} [options]
 * @returns {Promise<Verdict>} however damaged the receipt is; it rejects only for a bad policy or option
 */
export async function verifyReceipt(receipt, policy, options = {}) {
  const { until = 'sealed', now = Date.now(), publisher, threshold } = options;
  const demand = readDemand(options);
  if (!['sealed', 'provisional'].includes(until)) {
    throw new TypeError("The option until must be 'sealed' or 'provisional'");
  } else if (!Number.isSafeInteger(now) || now < 0) {
    throw new TypeError('The option now must be a whole number of milliseconds since 1970');
  }
  const judge = await judgeOf(policy, { publisher, threshold });
  try {
    const json = readDocument(receipt);
    const trusted = { ...(await judge(json)), demand };
    const verdict = await (json.find('staticProof') ? verifyStatic(json, trusted, now) : verify(json, trusted, now));
    return verdict.verdict === 'sealed' || until === 'provisional' ? verdict : failed('unavailable', null, NO_SEAL);
  } catch (error) {
    if (error instanceof Rejection) {
      return failed('rejected', error.reason, error.detail, error.sources);
    } else if (error instanceof Outage && error.sources.length > 0) {
      return failed('unavailable', null, error.message, error.sources);
    }
    throw error;
  }
}

/**
 * @param {object | string | null} given
 * @param {Pin} pin
 * @returns {Promise<Judge>}
 */
async function judgeOf(given, pin) {
  if (checkPin(pin)) {
    return judgeUnder(given && readSourceOption(given, true), pin);
  }
  const policy = await parsePolicy(given);
  return async () => ({ policy });
}

/**
 * Each part is parsed only at the step that reads it, since the first failure gives the reason.
 *
 * @param {JsonValue} receipt
 * @param {Terms & { demand: Demand }} terms
 * @param {number} present
 */
async function verify(receipt, { policy, requireLiveAt, demand }, present) {
  const exchange = readExchange(receipt);
  const signed = await checkExchange(exchange); // Steps 1 to 3.
  const now = signed.created;
  const logs = logsOf(receipt);

  const proof = readKeyProof(receipt.get('keyProof')); // Step 4.
  const epoch = await checkEpoch(policy, proof.epoch, logs, demand);
  epoch.requireFreshAt(now).requireNotAheadOf(present).requireSpeaksFor(exchange.request.target.origin);
  const key = findKey(proof, epoch, signed.keyId).requireAllowedScheme();

  const leaf = await signed.checkSignature(key, now, present); // Step 5.
  const sources = await checkRecordedSources(receipt, policy, exchange, async (claimed) =>
    (await checkEpoch(policy, claimed, logs)).requireFreshAt(now).requireNotAheadOf(present),
  );

  // The signer chose `created`, but not the attested time.
  const earliest = (/** @type {number} */ attested) => Math.max(now, attested - 1000 * policy.maxAgeSeconds);
  const sealJson = receipt.find('seal'); // Step 6.
  if (!sealJson) {
    requireLiveAt?.(earliest(epoch.time));
    return verified(exchange.response.status, key, undefined, sources);
  }
  const seal = readSeal(sealJson);
  const later = await checkEpoch(policy, seal.epoch, logs, demand);
  checkSeal(seal, later.requireFreshAt(now).requireNotAheadOf(present), key, leaf, exchange.request.target.origin);
  requireLiveAt?.(earliest(later.time));
  return verified(exchange.response.status, key, later, sources);
}

/**
 * @param {JsonValue} receipt
 * @param {Terms & { demand: Demand }} terms
 * @param {number} present
 */
async function verifyStatic(receipt, { policy, requireLiveAt, demand }, present) {
  const file = new StaticFile(readExchange(receipt));
  const proof = readStaticProof(receipt.get('staticProof'));
  const epoch = await checkEpoch(policy, proof.epoch, logsOf(receipt), demand);
  const verdict = await file.prove(proof, epoch.requireNotAheadOf(present), epoch.time);
  requireLiveAt?.(epoch.time);
  return verdict;
}

/**
 * @param {JsonValue} receipt
 * @returns {Exchange}
 */
function readExchange(receipt) {
  if (receipt.get('version').number() !== VERSION) {
    throw receipt.get('version').malformed(`this verifier reads receipts of version ${VERSION} only`);
  }
  const request = receipt.get('request');
  const response = receipt.get('response');
  return {
    subject: request.find('subject')?.text(),
    request: {
      method: request.get('method').text(),
      target: request.get('url').parse(parseTarget),
      fields: readFields(request.get('headers')),
    },
    response: {
      status: readStatus(response.get('status')),
      fields: readFields(response.get('headers')),
      body: response.get('body').base64(),
    },
  };
}

/** @param {JsonValue} json */
function readStatus(json) {
  const status = json.number();
  if (status < 100 || status > 999) {
    throw json.malformed('expected a status of three digits');
  }
  return status;
}

/** @param {JsonValue} json */
function readFields(json) {
  /** @type {Map<string, string>} */
  const fields = new Map();
  for (const [name, value] of json.fields()) {
    if (name !== name.toLowerCase()) {
      throw value.malformed("a header's name must be in lower case");
    }
    fields.set(name, trim(value.text()));
  }
  return fields;
}

/**
 * Only spaces and tabs: String's own trim would also hide a line break.
 *
 * @param {string} value
 */
function trim(value) {
  let end = value.length;
  while (value[end - 1] === ' ' || value[end - 1] === '\t') {
    end--;
  }
  return value.slice(0, end).replace(/^[ \t]+/, '');
}

/**
 * @param {JsonValue} receipt
 * @returns {LogSource}
 */
function logsOf(receipt) {
  return async ({ run, name, count, baseline }) => {
    const log = receipt.find('measurements')?.find(run)?.find(name);
    return new ReplayedLog(baseline).plus(log?.base64() ?? new Uint8Array(), count);
  };
}
