/**
 * @import { Bytes } from '../wire/bytes.js'
 * @import { Target } from './target.js'
 */

/**
 * Header fields by their lower-case names, each trimmed and with its lines joined. `new Map(headers)` is one.
 *
 * @typedef {ReadonlyMap<string, string>} Fields
 */

/**
 * What the caller of an on-line request lets pass.
 *
 * @typedef {object} Caller
 * @property {ReadonlySet<string>} exempt the fields that hops may change, beside those that the protocol exempts
 * @property {boolean} acceptsAnyone whether a response for any user will do
 */

/**
 * A request as it was sent and its response as it was received, not yet checked.
 *
 * @typedef {object} Exchange
 * @property {{ method: string, target: Target, fields: Fields }} request
 * @property {{ status: number, fields: Fields, body: Bytes }} response with the body free of content coding
 * @property {string} [subject] whom the caller expects, not encoded
 * @property {Caller} [caller] if the request's bound fields are to be checked
 * @property {boolean} [isStream] whether the caller expects the head of an event stream, which has no digest
 */

/**
 * Whether the response has no body, and so no digest.
 *
 * @param {Exchange} exchange
 */
export function isBodiless({ request, response }) {
  return request.method === 'HEAD' || response.status === 204 || response.status === 205;
}
