import { DOWNLOAD_TIMEOUT, logBlocks } from '../../js/client/logs.js';
import { Resources } from '../../js/client/resources.js';
import { receiptFields } from '../../js/verifier/receipt-fields.js';
import { verifyReceipt } from '../../js/verifier/receipt.js';
import { concat, utf8 } from '../../js/wire/bytes.js';
import { sha256 } from '../../js/wire/sha256.js';
import { toBase64, toHex } from '../../js/wire/text.js';

/**
 * @import { Exchange } from '../../js/http/exchange.js'
 * @import { Proofs, ServerProofs } from './evidence.js'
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
export async function writeReceipt(site, { url, exchange, body, envelope, proofs: { sources = [], ...own } }) {
  const { policy, publisher, threshold } = site.setting;
  const servers = [own, ...sources].map(parse);
  const fields = receiptFields(exchange);
  const receipt = JSON.stringify({
    version: 1,
    request: { method: exchange.request.method, url, headers: fields.request },
    response: { status: exchange.response.status, headers: fields.response, body: toBase64(body) },
    ...servers[0].proofs,
    ...(sources.length > 0 && { sources: servers.slice(1).map(({ proofs }) => proofs) }),
    measurements: await fetchLogs(site, servers),
    ...(envelope ? { policy: envelope } : { policyDigest: toHex(sha256(utf8(policy))) }),
  });
  const newest = site.verifier.policies.follower?.held?.envelope;
  const { verdict, detail } = await verifyReceipt(receipt, newest ?? policy, { publisher, threshold });
  if (verdict !== 'sealed') {
    throw new Error(`The receipt does not verify: ${detail}`);
  }
  return receipt;
}

/** @param {ServerProofs} server */
function parse({ base, ...texts }) {
  const proofs = Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, JSON.parse(text ?? 'null')]));
  /** @type {Attestation[]} */
  const attestations = Object.values(proofs).flatMap(({ epoch }) => [epoch.attestation, epoch.time.attestation]);
  return { base: String(base), proofs, attestations };
}

/**
 * Each log as far as any attestation counts it, from a server that has shown that one.
 *
 * @param {Site} site
 * @param {ReturnType<typeof parse>[]} servers
 */
async function fetchLogs({ settings }, servers) {
  const claims = servers.flatMap(({ base, attestations }) =>
    attestations.flatMap(({ run, logs }) => Object.entries(logs).map(([name, { count }]) => ({ base, run, name, count }))),
  );
  /** @type {Record<string, Record<string, string>>} */
  const measurements = {};
  for (const { base, ...log } of claims.sort((one, other) => other.count - one.count)) {
    (measurements[log.run] ??= {})[log.name] ??= await fetchLog(new Resources(base, settings.fetchProof), log);
  }
  return measurements;
}

/**
 * @param {Resources} resources
 * @param {{ run: string, name: string, count: number }} log
 */
async function fetchLog(resources, log) {
  const blocks = [];
  for await (const { block } of logBlocks(resources, log, AbortSignal.timeout(DOWNLOAD_TIMEOUT))) {
    blocks.push(block);
  }
  return toBase64(concat(...blocks));
}
