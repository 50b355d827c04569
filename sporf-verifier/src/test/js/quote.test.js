// Each quote is properly signed and sound but for one thing, so that only one check can refuse it.

import assert from 'node:assert/strict';
import { createHash, generateKeyPairSync, sign } from 'node:crypto';
import { test } from 'node:test';
import { importAttestationKey } from '../../main/js/quote/attestation-key.js';
import { verifyQuote } from '../../main/js/quote/quote.js';

const EC = generateKeyPairSync('ec', { namedCurve: 'P-256' });
const RSA = generateKeyPairSync('rsa', { modulusLength: 2048 });
const NONCE = Buffer.alloc(32, 1);
const PCR_7 = Buffer.alloc(32, 7);

const hex = (text) => Buffer.from(text, 'hex');
const sized = (bytes) => bytes.length.toString(16).padStart(4, '0') + bytes.toString('hex');
const spki = ({ publicKey }) => publicKey.export({ type: 'spki', format: 'der' });

const ATTEST = {
  magic: 'ff544347',
  type: '8018',
  signer: '0000',
  qualifyingData: sized(NONCE),
  clockAndFirmware: `${'00'.repeat(8)}ffffffff00000002${'00'.repeat(9)}`,
  banks: '00000001',
  bank: '000b',
  bitmap: '03800000',
  pcrDigest: sized(createHash('sha256').update(PCR_7).digest()),
};

async function verify({ attest: changed, pair = EC, header = '0018000b', padding = '', trailer = '', signed }) {
  const attest = hex(Object.values({ ...ATTEST, ...changed }).join(''));
  const value = sign('sha256', signed ?? attest, { key: pair.privateKey, dsaEncoding: 'ieee-p1363' });
  const parts = pair === EC ? [value.subarray(0, 32), value.subarray(32)] : [value];
  const signature = hex(header + parts.map((part) => sized(Buffer.concat([hex(padding), part]))).join('') + trailer);
  return verifyQuote(await importAttestationKey(spki(pair)), { attest, signature, pcrs: new Map([[7, PCR_7]]) }, NONCE);
}

for (const [name, quote] of Object.entries({
  ECDSA: {},
  'ECDSA with leading zeros': { padding: '0000' },
  RSASSA: { pair: RSA, header: '0014000b' },
})) {
  test(`a sound quote gives its boot: ${name}`, async () => {
    assert.deepEqual(await verify(quote), { resetCount: 0xffffffff, restartCount: 2 });
  });
}

for (const [name, quote, complaint] of [
  ['another scheme', { header: '001c000b' }, /another scheme/],
  ['another hash', { header: '00180004' }, /SHA-256/],
  ['an ECDSA signature of something else', { signed: NONCE }, /does not verify/],
  ['an RSA signature of something else', { pair: RSA, header: '0014000b', signed: NONCE }, /does not verify/],
  ['scalars that are too large', { padding: '01' }, /does not verify/],
  ['bytes after the signature', { trailer: '00' }, /TPMT_SIGNATURE has 1 bytes left over/],
  ['no magic', { attest: { magic: 'ff544348' } }, /magic/],
  ['another type', { attest: { type: '8017' } }, /not a quote/],
  ['other qualifying data', { attest: { qualifyingData: sized(PCR_7) } }, /qualifying data/],
  ['two banks', { attest: { banks: '00000002' } }, /bank/],
  ['another bank', { attest: { bank: '0004' } }, /bank/],
  ["one PCR's value given as another's", { attest: { bitmap: '03000100' } }, /selects the PCRs \[8\]/],
  ['other values', { attest: { pcrDigest: sized(NONCE) } }, /not the ones that were quoted/],
  ['a missing end', { attest: { pcrDigest: '0020' } }, /cut short/],
  ['bytes after the quote', { attest: { trailer: '00' } }, /TPMS_ATTEST has 1 bytes left over/],
]) {
  test(`a quote is refused for ${name}`, () => assert.rejects(verify(quote), complaint));
}

for (const [name, der, complaint] of [
  ['short RSA', spki(generateKeyPairSync('rsa', { modulusLength: 1024 })), /RSA with 1024 bits/],
  ['RSA with the exponent 1', withExponentOne(), /not a valid RSA key/],
  ['P-384', spki(generateKeyPairSync('ec', { namedCurve: 'P-384' })), /another curve/],
  ['Ed25519', spki(generateKeyPairSync('ed25519')), /another kind/],
  ['a point off the curve', spki(EC).map((byte, i) => (i === 90 ? byte ^ 1 : byte)), /not a point/],
  ['trailing bytes', Buffer.concat([spki(EC), hex('0500')]), /not a DER/],
  ['a length in its long form', Buffer.concat([hex('3081'), spki(EC).subarray(1)]), /not a DER/],
]) {
  test(`an attestation key is refused for ${name}`, () => assert.rejects(importAttestationKey(der), complaint));
}

function withExponentOne() {
  const der = spki(RSA);
  der[der.length - 3] = 0;
  return der;
}
