import { discard, readBody } from '../client/body.js';
import { messageOf, Outage } from '../client/error.js';
import { within } from '../client/waiting.js';
import { MAX_ENVELOPE_BYTES } from './signed-policy.js';

/** @import { PolicySource } from '../client/policies.js' */

const HEAD_TIMEOUT = 10_000;
const BODY_TIMEOUT = 30_000;

/**
 * Tells a URL from JSON text.
 *
 * @param {PolicySource} given
 * @param {boolean} isPinned
 * @returns {PolicySource}
 */
export function readSourceOption(given, isPinned) {
  const looksLikeUrl = isPinned ? /^\s*[^\s{]/ : /^\s*(https?:|\.*\/)/i;
  if (!(given instanceof URL || (typeof given === 'string' && looksLikeUrl.test(given)))) {
    return given;
  } else if (!isPinned) {
    throw new TypeError('A policy at a URL needs the option publisher, or whoever serves it could change it');
  }
  const base = globalThis.location?.href;
  const url = URL.canParse(given, base) ? new URL(given, base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new TypeError("A policy's URL must be an http or https URL, without a name or password");
  }
  return url;
}

/**
 * The text of a signed policy, not yet checked. Whatever keeps it from coming is an {@link Outage}.
 *
 * @param {PolicySource} source
 * @param {typeof fetch} fetch
 * @returns {Promise<string>}
 */
export async function readSource(source, fetch) {
  const late = () => 'it did not answer in time';
  try {
    if (!(source instanceof URL)) {
      const given = typeof source === 'function' ? await within(BODY_TIMEOUT, late, async () => source()) : source;
      return typeof given === 'string' ? given : JSON.stringify(given ?? null);
    }
    // A redirect is followed, since the signatures say whose it is.
    const response = await within(HEAD_TIMEOUT, late, (signal) =>
      fetch(new Request(source, { cache: 'no-cache', credentials: 'omit', signal })),
    );
    if (response.status !== 200) {
      discard(response);
      throw new Outage(`it answered ${response.status}`);
    }
    const body = await within(BODY_TIMEOUT, late, (signal) => readBody(response, MAX_ENVELOPE_BYTES, 'it', signal));
    return new TextDecoder().decode(body);
  } catch (cause) {
    const what = source instanceof URL ? `GET ${source.origin}${source.pathname}` : 'its loader';
    throw new Outage(`${what} failed: ${messageOf(cause)}`, { cause });
  }
}
