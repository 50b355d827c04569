import { malformed, within } from '../wire/rejection.js';
import { parseNumber } from '../wire/text.js';

const SEAL = /^(.*\/sporf\/v1\/)seals\/([0-9a-f]{32})$/;
export const STATIC = '/sporf/v1/static';

/**
 * Reads `X-Attest-URL`. It is not signed, so it may only locate proofs on the request's own origin.
 *
 * @param {string | undefined} field
 * @param {string} requestUrl
 */
export function parseAttestUrl(field, requestUrl) {
  return within('X-Attest-URL', () => {
    const url = resolve(field, requestUrl);
    const seal = SEAL.exec(url.pathname);
    const leaf = url.searchParams.get('leaf');
    if (!seal || leaf === null) {
      throw malformed('expected a URL that ends in /sporf/v1/seals/<run>?leaf=<index>');
    }
    return { base: ownOrigin(url, requestUrl) + seal[1], run: seal[2], leaf: parseNumber(leaf) };
  });
}

/**
 * Whether a response says that it is a static file.
 *
 * @param {Response} response
 */
export function looksStatic({ headers }) {
  return (headers.get('X-Attest-URL') ?? '').split('?')[0].endsWith(STATIC);
}

/**
 * @param {URL} url
 * @param {string} requestUrl
 */
export function ownOrigin({ origin }, requestUrl) {
  if (origin !== new URL(requestUrl).origin) {
    throw malformed('proofs are not fetched from another origin than the response');
  }
  return origin;
}

/**
 * @param {string | undefined} field
 * @param {string} requestUrl
 */
export function resolve(field, requestUrl) {
  if (field === undefined) {
    throw malformed('the field is missing. Check that no proxy drops it');
  }
  try {
    return new URL(field, requestUrl);
  } catch {
    throw malformed('expected a URL');
  }
}
