import { sign } from 'node:crypto';
import { hash, join, spki } from '../client/host.js';

export const POLICY = 'application/vnd.sporf.policy+json';
export const HANDOVER = 'application/vnd.sporf.handover+json';

export const pem = (key) => key.publicKey.export({ type: 'spki', format: 'pem' });
export const idOf = (key) => hash(spki(key)).toString('hex');

/** A DSSE envelope of a value's JSON, made with Node's own cryptography. */
export function envelope(payloadType, value, keys) {
  const payload = Buffer.from(JSON.stringify(value));
  const message = join(`DSSEv1 ${payloadType.length} ${payloadType} ${payload.length} `, payload);
  const signatureBy = (key) => ({ keyid: idOf(key), sig: sign('sha256', message, key.privateKey).toString('base64') });
  return { payloadType, payload: payload.toString('base64'), signatures: keys.map(signatureBy) };
}

export function signedPolicy(policy, keys, { sequence = 1, life = 3600, now = Date.now(), handovers } = {}) {
  const issued = Math.floor(now / 1000);
  return { ...envelope(POLICY, { sequence, issued, expires: issued + life, policy }, keys), handovers };
}

export function handover(sequence, from, to) {
  const side = (keys) => ({ keys: keys.map((key) => spki(key).toString('base64')), threshold: 1 });
  return envelope(HANDOVER, { sequence, from: side(from), to: side(to) }, [...from, ...to]);
}
