// The exported functions whose work a part does.

import { Outage, SporfError } from '../client/error.js';
import { failed } from '../verifier/verdict.js';
import { parts } from './parts.js';

/**
 * @import { FileOptions } from '../blocks/attested-file.js'
 * @import { ProvedResponse } from '../client/response.js'
 * @import { ReceiptOptions } from '../verifier/receipt.js'
 * @import { Verdict } from '../verifier/verdict.js'
 */

/** A page's own `fetch`, as it was before the page could replace it with a verifying one. */
const PLAIN_FETCH = globalThis.fetch;

/**
 * Waits for a response's seal, and reads a large file's metadata from it.
 *
 * @param {ProvedResponse} response from `sporf.fetch`
 * @param {FileOptions} [options]
 */
export async function openFile(response, options = {}) {
  const part = await parts.files().catch(unavailable);
  return part.openFile(response, { ...options, fetch: options.fetch ?? PLAIN_FETCH });
}

/**
 * Verifies a receipt off-line, as of the time at which its response was signed.
 * Give JSON text where you have it: once JSON.parse has read it, a repeated field or a rounded number cannot be seen.
 *
 * @param {object | string} receipt
 * @param {object | string | null} policy with a publisher, the newest signed one that is known, or its URL, or null
 * @param {ReceiptOptions} [options]
 * @returns {Promise<Verdict>} however damaged the receipt is; it rejects only for a bad policy or option
 */
export async function verifyReceipt(receipt, policy, options) {
  try {
    return await (await parts.receipts()).verifyReceipt(receipt, policy, options);
  } catch (failure) {
    if (failure instanceof Outage) {
      return failed('unavailable', null, failure.message);
    }
    throw failure;
  }
}

/**
 * The application's error for a part that did not load.
 *
 * @param {Error} cause
 * @returns {never}
 */
export function unavailable(cause) {
  const verdict = failed('unavailable', null, cause.message);
  throw new SporfError('unavailable', `unavailable: ${cause.message}`, { sent: false, verdict, cause });
}
