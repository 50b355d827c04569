/** @import { Proof } from './proof.js' */

/** @typedef {Response & { readonly sporf: Proof }} ProvedResponse */

const WITHOUT_BODY = [204, 205, 304];

/**
 * A response made of the very bytes and fields that were verified. No signature covers a status text, so it has none.
 *
 * @param {Response} received
 * @param {Uint8Array<ArrayBuffer>} body
 * @param {Proof} proof that is at least provisional
 * @param {ReadonlySet<string>} passUnverified
 */
export function verifiedResponse(received, body, proof, passUnverified) {
  const { status, url, type } = received;
  const headers = new Headers([...received.headers].filter(([name]) => passUnverified.has(name)));
  Object.entries(proof.details.fields ?? {}).forEach(([name, value]) => headers.set(name, value));
  const bodiless = received.body === null || WITHOUT_BODY.includes(status);
  if (!bodiless) {
    headers.set('Content-Length', String(body.length));
  }
  return extend(new Response(bodiless ? null : body, { status, headers }), { url, type, sporf: proof });
}

/**
 * The response itself, with a proof beside it.
 *
 * @param {Response} response
 * @param {Proof} proof
 */
export function withProof(response, proof) {
  return extend(response, { sporf: proof });
}

/**
 * Gives a response, and each of its clones, properties that its constructor does not take.
 *
 * @param {Response} response
 * @param {{ sporf: Proof, url?: string, type?: ResponseType }} properties
 * @returns {ProvedResponse}
 */
function extend(response, properties) {
  const cloneAlone = response.clone.bind(response);
  const clone = () => extend(cloneAlone(), properties);
  for (const [name, value] of Object.entries({ ...properties, clone })) {
    Object.defineProperty(response, name, { value, configurable: true });
  }
  return /** @type {ProvedResponse} */ (response);
}
