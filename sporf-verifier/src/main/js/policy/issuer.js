import { importEnvelopeKey } from '../envelope/envelope.js';
import { located } from '../wire/rejection.js';
import { printable } from '../wire/text.js';
import { oneOf, parseKeyText, parseOrigin, readSeconds, refuseUnknownFields, ROOTS } from './spelling.js';

/**
 * @import { EnvelopeKey } from '../envelope/envelope.js'
 * @import { JsonValue } from '../wire/json-value.js'
 * @import { Baseline } from './baseline.js'
 * @import { Root } from './policy.js'
 */

/**
 * A key that may certify machines.
 *
 * @typedef {object} Issuer
 * @property {string} name
 * @property {EnvelopeKey} key
 * @property {string[]} origins all that its machines may speak for
 * @property {Baseline} baseline that its web servers are held to
 * @property {Baseline | undefined} timeBaseline that of its time servers; without one, it certifies none
 * @property {Root} root the most that its machines' roots count for
 * @property {number} maxLifetimeSeconds
 */

/**
 * @param {JsonValue} json
 * @param {ReadonlyMap<string, Baseline>} baselines
 */
export async function readIssuers(json, baselines) {
  /** @type {Map<string, Issuer>} */
  const issuers = new Map();
  for (const item of json.items()) {
    const issuer = await readIssuer(item, baselines);
    const earlier = issuers.get(issuer.key.id);
    if (earlier) {
      const problem = `this key is already the issuer "${printable(earlier.name)}"; keep one of the two`;
      throw item.get('publicKey').malformed(problem);
    }
    issuers.set(issuer.key.id, issuer);
  }
  return [...issuers.values()];
}

/**
 * @param {JsonValue} json
 * @param {ReadonlyMap<string, Baseline>} baselines
 * @returns {Promise<Issuer>}
 */
async function readIssuer(json, baselines) {
  refuseUnknownFields(json, ['name', 'publicKey', 'origins', 'baseline', 'timeBaseline', 'root', 'maxLifetimeSeconds']);
  const origins = json.get('origins').items().map((origin) => origin.parse(parseOrigin));
  if (origins.length === 0) {
    throw json.get('origins').malformed('expected at least one origin');
  }
  const named = (/** @type {JsonValue} */ name) =>
    /** @type {Baseline} */ (baselines.get(oneOf(name, 'baseline', [...baselines.keys()])));
  const time = json.find('timeBaseline');
  const key = json.get('publicKey');
  return {
    name: json.get('name').text(),
    key: await importEnvelopeKey(key.parse(parseKeyText)).catch((error) => Promise.reject(located(error, key.place()))),
    origins,
    baseline: named(json.get('baseline')),
    timeBaseline: time && named(time),
    root: oneOf(json.get('root'), 'root', ROOTS),
    maxLifetimeSeconds: readSeconds(json.get('maxLifetimeSeconds')),
  };
}
