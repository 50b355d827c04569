import { SOFTWARE_PCRS } from '../boot/boot-log.js';
import { COMMAND_PCR, FILE_PCR } from '../boot/grub.js';
import { parsePcrValue, refuseUnknownFields } from './spelling.js';

/**
 * @import { JsonValue } from '../wire/json-value.js'
 * @typedef {{ pcr: number, digest: string, description: string }} ListedEvent
 */

/**
 * One way to boot, whose parts count only together.
 *
 * @typedef {object} AllowedBoot
 * @property {string} name
 * @property {boolean} secureBoot
 * @property {ListedEvent[]} events all that the software's PCRs hold, in order, from the first event that is not free
 * @property {ListedEvent[] | undefined} grub for a boot through GRUB, what may come before those, in any order
 */

/** @param {JsonValue} json */
export function readBoots(json) {
  /** @type {AllowedBoot[]} */
  const boots = [];
  for (const item of json.items()) {
    refuseUnknownFields(item, ['name', 'secureBoot', 'grub', 'events']);
    const name = item.get('name').text();
    const grub = item.find('grub');
    if (boots.some((other) => other.name === name)) {
      throw item.get('name').malformed('another boot has this name');
    }
    boots.push({
      name,
      secureBoot: item.get('secureBoot').bool(),
      events: readEvents(item.get('events'), SOFTWARE_PCRS),
      grub: grub && readEvents(grub, [COMMAND_PCR, FILE_PCR]),
    });
  }
  if (boots.length === 0) {
    throw json.malformed('expected a boot; leave the field out to appraise none');
  }
  return boots;
}

/**
 * @param {JsonValue} array
 * @param {number[]} pcrs
 */
function readEvents(array, pcrs) {
  return array.items().map((json) => {
    refuseUnknownFields(json, ['pcr', 'digest', 'description']);
    const pcr = json.get('pcr').number();
    if (!pcrs.includes(pcr)) {
      throw json.get('pcr').malformed(`expected one of [${pcrs.join(', ')}]`);
    }
    return { pcr, digest: json.get('digest').parse(parsePcrValue), description: json.find('description')?.text() ?? '' };
  });
}
