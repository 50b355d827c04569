// The structures are those of the TPM 2.0 Library, Part 2.

import { equal } from '../wire/bytes.js';
import { malformed } from '../wire/rejection.js';
import { sha256 } from '../wire/sha256.js';
import { printable } from '../wire/text.js';
import { TpmReader } from './tpm-reader.js';

/**
 * @import { Bytes } from '../wire/bytes.js'
 * @import { AttestationKey } from './attestation-key.js'
 * @typedef {{ attest: Bytes, signature: Bytes, pcrs: ReadonlyMap<number, Bytes> }} Quote
 * @typedef {{ resetCount: number, restartCount: number }} Boot
 */

const TPM_GENERATED = 0xff544347;
const ST_ATTEST_QUOTE = 0x8018;
const ALG_SHA256 = 0x000b;

/**
 * Checks that this key quoted exactly these PCR values, with this qualifying data.
 *
 * @param {AttestationKey} key
 * @param {Quote} quote
 * @param {Bytes} qualifyingData
 * @returns {Promise<Boot>}
 */
export async function verifyQuote(key, quote, qualifyingData) {
  await checkSignature(key, quote);
  const said = parseAttest(quote.attest);
  const given = [...quote.pcrs.keys()].join(', ');
  if (!equal(said.qualifyingData, qualifyingData)) {
    throw malformed('the quote was made over other qualifying data');
  } else if (said.selection.join(', ') !== given) {
    throw malformed(printable(`the quote selects the PCRs [${said.selection}], but values are given for [${given}]`));
  } else if (!equal(said.pcrDigest, sha256(...quote.pcrs.values()))) {
    throw malformed('the PCR values given are not the ones that were quoted');
  }
  return said.boot;
}

/**
 * @param {AttestationKey} key
 * @param {Quote} quote
 */
async function checkSignature(key, { attest, signature }) {
  const reader = new TpmReader('TPMT_SIGNATURE', signature);
  if (reader.unsigned(2) !== key.scheme) {
    throw malformed("the quote is signed with another scheme than its key's");
  } else if (reader.unsigned(2) !== ALG_SHA256) {
    throw malformed("the quote's signature does not hash with SHA-256");
  }
  const valid = await key.verifies(attest, reader);
  reader.end();
  if (!valid) {
    throw malformed("the quote's signature does not verify under the attestation key");
  }
}

/** @param {Bytes} attest */
function parseAttest(attest) {
  const reader = new TpmReader('TPMS_ATTEST', attest);
  // A restricted key signs outside data too, but never data that starts with the magic.
  if (reader.unsigned(4) !== TPM_GENERATED) {
    throw malformed('the TPMS_ATTEST does not start with the magic TPM_GENERATED');
  } else if (reader.unsigned(2) !== ST_ATTEST_QUOTE) {
    throw malformed('the TPMS_ATTEST is not a quote');
  }
  reader.sized(); // qualifiedSigner
  const qualifyingData = reader.sized();
  reader.bytes(8); // clock
  const boot = { resetCount: reader.unsigned(4), restartCount: reader.unsigned(4) };
  reader.bytes(1 + 8); // safe, firmwareVersion
  const selection = readSelection(reader);
  const pcrDigest = reader.sized();
  reader.end();
  return { qualifyingData, boot, selection, pcrDigest };
}

/** @param {TpmReader} reader */
function readSelection(reader) {
  if (reader.unsigned(4) !== 1 || reader.unsigned(2) !== ALG_SHA256) {
    throw malformed('the quote must select the SHA-256 bank, and no other');
  }
  const bitmap = reader.bytes(reader.unsigned(1));
  const indexes = Array.from({ length: 8 * bitmap.length }, (_, index) => index);
  return indexes.filter((index) => bitmap[index >> 3] & (1 << (index & 7)));
}
