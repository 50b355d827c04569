import { malformed, within } from '../wire/rejection.js';
import { parseNumber } from '../wire/text.js';

const SEAL = /^(.*\/sporf\/v1\/)seals\/([0-9a-f]{32})$/;
const STATIC = '/sporf/v1/static';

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
 * Where a static file's proof is. The field's query is not read, since the path to ask for is the request's own.
 *
 * @param {string | undefined} field
 * @param {string} requestUrl
 */
export function staticBaseOf(field, requestUrl) {
  return within('X-Attest-URL', () => {
    const url = resolve(field, requestUrl);
    if (!url.pathname.endsWith(STATIC)) {
      throw malformed(`expected a URL whose path ends in ${STATIC}`);
    }
    return ownOrigin(url, requestUrl) + url.pathname.slice(0, -'static'.length);
  });
}

/**
 * @param {URL} url
 * @param {string} requestUrl
 */
function ownOrigin({ origin }, requestUrl) {
  if (origin !== new URL(requestUrl).origin) {
    throw malformed('proofs are not fetched from another origin than the response');
  }
  return origin;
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
