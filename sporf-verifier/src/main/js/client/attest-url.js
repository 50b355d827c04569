import { malformed, within } from '../wire/rejection.js';
import { parseNumber } from '../wire/text.js';

const SEAL = /^(.*\/sporf\/v1\/)seals\/([0-9a-f]{32})$/;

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
    } else if (url.origin !== new URL(requestUrl).origin) {
      throw malformed('proofs are not fetched from another origin than the response');
    }
    return { base: url.origin + seal[1], run: seal[2], leaf: parseNumber(leaf) };
  });
}

/**
 * @param {string | undefined} field
 * @param {string} requestUrl
 */
function resolve(field, requestUrl) {
  if (field === undefined) {
    throw malformed('the field is missing. Check that no proxy drops it');
  }
  try {
    return new URL(field, requestUrl);
  } catch {
    throw malformed('expected a URL');
  }
}
