import { DOWNLOAD_TIMEOUT, logBlocks } from '../../js/client/logs.js';
import { Resources } from '../../js/client/resources.js';
import { receiptFields } from '../../js/verifier/receipt-fields.js';
import { verifyReceipt } from '../../js/verifier/receipt.js';
import { concat, utf8 } from '../../js/wire/bytes.js';
import { sha256 } from '../../js/wire/sha256.js';
import { toBase64, toHex } from '../../js/wire/text.js';

/**
 * @import { Exchange } from '../../js/http/exchange.js'
 * @import { Proofs } from './evidence.js'
 * @import { Site } from './site.js'
 */

/**
 * @typedef {{ url: string, exchange: Exchange, body: Uint8Array<ArrayBuffer>, proofs: Proofs, envelope?: object }} Draft
 * @typedef {{ run: string, logs: Record<string, { count: number }> }} Attestation
 */

/**
 * Writes a receipt, with the logs that its epochs name. It is given out only once it has verified off-line.
 *
 * @param {Site} site
 * @param {Draft} draft
 */
export async function writeReceipt(site, { url, exchange, body, envelope, proofs: { base, ...texts } }) {
  const { policy, publisher, threshold } = site.setting;
  const proofs = Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, JSON.parse(text ?? 'null')]));
  const attestations = Object.values(proofs).flatMap(({ epoch }) => [epoch.attestation, epoch.time.attestation]);
  const fields = receiptFields(exchange);
  const receipt = JSON.stringify({
    version: 1,
    request: { method: exchange.request.method, url, headers: fields.request },
    response: { status: exchange.response.status, headers: fields.response, body: toBase64(body) },
    ...proofs,
    measurements: await fetchLogs(new Resources(String(base), site.settings.fetchProof), attestations),
    ...(envelope ? { policy: envelope } : { policyDigest: toHex(sha256(utf8(policy))) }),
  });
  const newest = site.verifier.policies.follower?.held?.envelope;
  const { verdict, detail } = await verifyReceipt(receipt, newest ?? policy, { publisher, threshold });
  if (verdict !== 'sealed') {
    throw new Error(`The receipt does not verify: ${detail}`);
  }
  return receipt;
}

/**
 * @param {Resources} resources
 * @param {Attestation[]} attestations from the oldest to the newest, whose logs are the longest
 */
async function fetchLogs(resources, attestations) {
  /** @type {Record<string, Record<string, string>>} */
  const measurements = {};
  for (const { run, logs } of new Map(attestations.map((each) => [each.run, each])).values()) {
    measurements[run] = {};
    for (const [name, { count }] of Object.entries(logs)) {
      const blocks = [];
      for await (const { block } of logBlocks(resources, { run, name, count }, AbortSignal.timeout(DOWNLOAD_TIMEOUT))) {
        blocks.push(block);
      }
      measurements[run][name] = toBase64(concat(...blocks));
    }
  }
  return measurements;
}
