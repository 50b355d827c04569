// The policy's rules that require sources for a route.

import { parseOrigin, refuseUnknownFields } from '../policy/spelling.js';
import { malformed } from '../wire/rejection.js';
import { printable } from '../wire/text.js';

/** @import { JsonValue } from '../wire/json-value.js' */

/** @typedef {{ origin: string, path: string, sources: string[] }} RequiredSource */

const ESCAPE = /%[0-9a-f]{2}/i;
const ESCAPES = /(?:%[0-9a-f]{2})+/gi;
const CLIMBS = /[/\\][^!-\uffff]*\.\.[^!-\uffff]*(?:[/\\;?#]|$)/;
const DIVIDES = /[/\\?#]|[^ -\uffff]/;
const RESERVED = /[/\\?#;%*{}]|[^ -\uffff]/;
const DECODER = new TextDecoder('utf-8', { ignoreBOM: true });

/**
 * @param {JsonValue} json
 * @returns {RequiredSource}
 */
export function readRequiredSource(json) {
  refuseUnknownFields(json, ['origin', 'path', 'sources']);
  const sources = json.get('sources').items().map((source) => source.parse(parseOrigin));
  if (sources.length === 0) {
    throw json.get('sources').malformed('expected at least one origin');
  }
  return { origin: json.get('origin').parse(parseOrigin), path: json.get('path').parse(checkPattern), sources };
}

/**
 * To match only adds a demand, so a path matches if any server or proxy might read it so.
 *
 * @param {string} pattern in which `*` stands for one segment, and a last `**` for any number
 * @param {string} path as it went on the wire
 */
export function matchesRoute(pattern, path) {
  const plain = decode(path);
  if (CLIMBS.test(plain) || ESCAPE.test(plain)) {
    return true;
  }
  const wanted = segmentsOf(pattern).map(nameOf);
  const found = segmentsOf(path);
  for (const [i, segment] of found.entries()) {
    const name = nameOf(segment);
    if (DIVIDES.test(segment) || name === '' || name === '.') {
      return true; // From here on, servers disagree on where the segments are.
    } else if (![name, '*', '**'].includes(wanted[i])) {
      return false;
    } else if (wanted[i] === '**') {
      return true;
    }
  }
  // Spring lets a last * stand for the nothing after a slash.
  const rest = wanted.slice(found.length).join('/');
  return rest === '' || rest === '**' || (rest === '*' && path.endsWith('/'));
}

/** @param {string} text */
function checkPattern(text) {
  const isValid = segmentsOf(text).every(
    (segment, i, all) =>
      segment === '*' ||
      (segment === '**' && i === all.length - 1) ||
      !(RESERVED.test(segment) || ['', '.', '..'].includes(nameOf(segment))),
  );
  if (!text.startsWith('/') || !isValid) {
    throw malformed(
      `"${printable(text)}" is not a pattern such as /orders/*/items or /orders/**: * is one whole segment, ** may ` +
        'come last, and there is no query',
    );
  }
  return text;
}

/**
 * Decoded, less what is before the first slash and the nothing after a last one.
 *
 * @param {string} path
 */
function segmentsOf(path) {
  return path.split('/').slice(1, path.endsWith('/') ? -1 : undefined).map(decode);
}

/**
 * Without parameters, outer blanks or case.
 *
 * @param {string} segment
 */
function nameOf(segment) {
  return segment.split(';')[0].replace(/^ +|(?<! ) +$/g, '').toUpperCase().toLowerCase();
}

/**
 * Twice, as a proxy and then a server may.
 *
 * @param {string} text
 */
function decode(text) {
  const unescape = (/** @type {string} */ run) =>
    DECODER.decode(Uint8Array.from(run.slice(1).split('%'), (hex) => parseInt(hex, 16)));
  return text.replace(ESCAPES, unescape).replace(ESCAPES, unescape);
}
