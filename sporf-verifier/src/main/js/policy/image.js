import { readByPcr } from '../proof/proofs.js';
import { HASH_LENGTH } from '../wire/sha256.js';
import { parseHex } from '../wire/text.js';
import { parsePcrValue, refuseUnknownFields } from './spelling.js';

/**
 * @import { Bytes } from '../wire/bytes.js'
 * @import { JsonValue } from '../wire/json-value.js'
 */

/**
 * What a unified kernel image measures. The values count only together: any other kernel can extend the later PCRs with
 * the same digests, and only PCR 4 rules that out.
 *
 * @typedef {object} ListedImage
 * @property {Bytes} uki its Authenticode hash, with which the firmware extends PCR 4
 * @property {Bytes | undefined} kernel that of the kernel in it, which follows when the stub has the firmware load it
 * @property {ReadonlyMap<number, Bytes[]>} pcrs the allowed values of the others, in ascending order
 */

const PCRS = '8, 9, 11, 12, 13, 14';

/**
 * @param {JsonValue} json
 * @returns {ListedImage}
 */
export function readImage(json) {
  refuseUnknownFields(json, ['uki', 'kernel', 'pcrs']);
  const uki = readHash(json.get('uki'));
  const kernel = json.find('kernel');
  const pcrs = readByPcr(json.get('pcrs'), (values) => values.items().map(readHash));
  if ([...pcrs.keys()].join(', ') !== PCRS) {
    throw json.get('pcrs').malformed(`expected exactly the PCRs [${PCRS}]`);
  }
  return { uki, kernel: kernel && readHash(kernel), pcrs };
}

/** @param {JsonValue} json */
export function readHash(json) {
  return parseHex(json.parse(parsePcrValue), HASH_LENGTH);
}
