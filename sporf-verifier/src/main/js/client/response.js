/** @import { Proof } from './proof.js' */

/** @typedef {Response & { readonly sporf: Proof }} ProvedResponse */

const WITHOUT_BODY = [204, 205, 304];

/**
 * A response whose body is the very bytes that were verified.
 *
 * @param {Response} received
 * @param {Uint8Array<ArrayBuffer>} body
 * @param {Proof} proof
 */
export function verifiedResponse(received, body, proof) {
  const { status, statusText, headers, url, type } = received;
  const bodiless = received.body === null || WITHOUT_BODY.includes(status);
  return extend(new Response(bodiless ? null : body, { status, statusText, headers }), { url, type, sporf: proof });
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
