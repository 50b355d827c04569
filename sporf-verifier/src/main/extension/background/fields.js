// Between webRequest's header lines and the verifier's fields.

/** @import { Lines } from './gate.js' */

/**
 * By lower-case name, with the lines of one name joined as RFC 9421 says. Firefox joins cookies with line feeds.
 *
 * @param {Lines} lines
 */
export function fieldsOf(lines) {
  /** @type {Map<string, string>} */
  const fields = new Map();
  for (const { name, value = '' } of lines) {
    const earlier = fields.get(name.toLowerCase());
    const joined = value.replaceAll('\n', ', ');
    fields.set(name.toLowerCase(), earlier === undefined ? joined : `${earlier}, ${joined}`);
  }
  return fields;
}

/**
 * @param {Lines} lines
 * @param {string[]} names in lower case
 */
export function only(lines, names) {
  return lines.filter(({ name }) => names.includes(name.toLowerCase()));
}

/**
 * @param {Lines} lines
 * @param {string[]} names in lower case
 */
export function without(lines, names) {
  return lines.filter(({ name }) => !names.includes(name.toLowerCase()));
}

/**
 * @param {Lines} lines
 * @param {Record<string, string>} fields by lower-case name, in place of any that are there
 * @returns {Lines}
 */
export function withFields(lines, fields) {
  const added = Object.entries(fields).map(([name, value]) => ({ name, value }));
  return [...without(lines, Object.keys(fields)), ...added];
}

/** @param {Lines} lines */
export function cookiesOf(lines) {
  return only(lines, ['set-cookie']).flatMap(({ value = '' }) => value.split('\n'));
}
