import { malformed } from '../wire/rejection.js';

/**
 * A request's URL, cut into the parts that are signed.
 *
 * @typedef {object} Target
 * @property {string} origin in the policy's form: lower case, without a default port
 * @property {string} authority
 * @property {string} path
 * @property {string} query with its question mark; empty if the URL has none
 */

export const MAX_PORT = 65_535;

const URL_PARTS = /^(https?):\/\/([^/?#]*)([^?#]*)([^#]*)/i;
const HOST_AND_PORT = /^(\[[0-9A-Za-z:.%]+\]|[!-9;-Z^-~]+)(?::([0-9]{1,5})?)?$/;

/**
 * Not `new URL`, since the path and query must be neither decoded nor normalised. User info and a fragment never go
 * on the wire, and are dropped.
 *
 * @param {string} url
 * @returns {Target}
 */
export function parseTarget(url) {
  const parts = URL_PARTS.exec(url);
  if (!parts) {
    throw malformed('expected an absolute http or https URL');
  }
  const scheme = parts[1].toLowerCase();
  const server = HOST_AND_PORT.exec(parts[2].slice(parts[2].lastIndexOf('@') + 1));
  if (!server) {
    throw malformed('expected a URL with a host in ASCII, and a port in digits');
  } else if (Number(server[2]) > MAX_PORT) {
    throw malformed(`expected a URL with a port up to ${MAX_PORT}`);
  }
  const authority = authorityOf(scheme, server[1], server[2]);
  return { origin: `${scheme}://${authority}`, authority, path: parts[3] || '/', query: parts[4] };
}

/**
 * The `@authority` component: lower case, and without the scheme's default port.
 *
 * @param {string} scheme
 * @param {string} host
 * @param {string | undefined} port
 */
export function authorityOf(scheme, host, port) {
  const isDefault = port === undefined || Number(port) === (scheme === 'https' ? 443 : 80);
  return isDefault ? host.toLowerCase() : `${host.toLowerCase()}:${Number(port)}`;
}
