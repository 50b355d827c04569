import assert from 'node:assert/strict';
import { generateKeyPairSync } from 'node:crypto';
import { test } from 'node:test';
import { Envelope, importEnvelopeKey } from '../../../main/js/envelope/envelope.js';
import { readDocument } from '../../../main/js/wire/json.js';
import { newKey, spki } from '../client/host.js';
import { envelope, HANDOVER, idOf, POLICY } from './signing.js';

const [ada, bob] = [newKey(), newKey()];
const keys = await Promise.all([ada, bob].map((key) => importEnvelopeKey(spki(key))));
const signersOf = async (json, type = POLICY) =>
  (await new Envelope(readDocument(json), type).signers(keys)).map(({ id }) => id);

test('a key counts once, by its signature and not by the hint', async () => {
  const signed = envelope(POLICY, {}, [ada, ada]);
  signed.signatures[0].keyid = idOf(bob);
  signed.signatures.unshift({ sig: 'AAAA' });
  assert.deepEqual(await signersOf(signed), [idOf(ada)]);
});

test('the type is signed, and must be the one that was asked for', async () => {
  const signed = envelope(HANDOVER, {}, [ada]);
  await assert.rejects(signersOf(signed), /payloadType: expected/);
  assert.deepEqual(await signersOf({ ...signed, payloadType: POLICY }), []);
});

test('no change of one bit, in the payload or the signature, leaves it signed', async () => {
  const signed = envelope(POLICY, { a: '???>>>' }, [bob]);
  const flips = (text) =>
    Array.from(Buffer.from(text, 'base64'), (_, at) =>
      Buffer.from(text, 'base64').map((byte, i) => (i === at ? byte ^ (1 << at % 8) : byte)).toString('base64'));
  const changed = [
    ...flips(signed.payload).map((payload) => ({ ...signed, payload })),
    ...flips(signed.signatures[0].sig).map((sig) => ({ ...signed, signatures: [{ sig }] })),
  ];
  assert.deepEqual((await Promise.all(changed.map((each) => signersOf(each)))).flat(), []);
  const payload = Buffer.from(signed.payload, 'base64').toString('base64url');
  assert.deepEqual(await signersOf({ ...signed, payload }), [idOf(bob)]);
});

test('a key of another curve is refused', async () => {
  await assert.rejects(importEnvelopeKey(spki(generateKeyPairSync('ec', { namedCurve: 'secp256k1' }))), /P-256/);
});
