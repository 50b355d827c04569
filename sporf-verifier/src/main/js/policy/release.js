import { pause, shouldPause } from '../measurement/pause.js';
import { parts } from '../parts/parts.js';
import { parseDigest, refuseUnknownFields } from './spelling.js';

/**
 * @import { JsonValue } from '../wire/json-value.js'
 * @import { ListedImage } from './image.js'
 */

/**
 * One build of an application, which runs whole or not at all.
 *
 * @typedef {object} Release
 * @property {string} name
 * @property {string | null} sourceUrl
 * @property {string | null} commit
 * @property {Listing} application the entries that the application log must hold
 * @property {Listing} ima its files as the kernel names them, which the kernel's list may hold beside other releases'
 * @property {ListedImage | undefined} image that it boots from, and without which it may not run
 */

/** Digests by the names that a log gives them. */
export class Listing {
  /** @type {Map<string, Set<string>>} */
  digests = new Map();
  /** How many entries that makes. */
  size = 0;

  /** @param {Iterable<JsonValue | undefined>} objects */
  static async read(objects) {
    const listing = new Listing();
    for (const object of objects) {
      for (const [name, values] of object?.fields() ?? []) {
        const digests = listing.digests.get(name) ?? new Set();
        listing.size -= digests.size;
        values.items().forEach((item) => digests.add(item.parse(parseDigest)));
        listing.size += digests.size;
        listing.digests.set(name, digests);
        if (shouldPause()) {
          await pause();
        }
      }
    }
    return listing;
  }

  /**
   * @param {string} name
   * @param {string} digest
   */
  lists(name, digest) {
    return this.digests.get(name)?.has(digest) ?? false;
  }
}

/**
 * @param {JsonValue | undefined} json
 * @param {boolean} demandsImage whether their baseline does
 * @returns {Promise<Release[]>} oldest first
 */
export async function readReleases(json, demandsImage) {
  /** @type {Map<string, Release>} */
  const releases = new Map();
  for (const item of json?.items() ?? []) {
    refuseUnknownFields(item, ['name', 'sourceUrl', 'commit', 'image', 'application', 'ima']);
    const name = item.get('name').text();
    const image = item.find('image');
    if (!name) {
      throw item.get('name').malformed('expected a name, such as "1.5"');
    } else if (releases.has(name)) {
      throw item.get('name').malformed('another release has this name; keep one of the two');
    } else if (image && !demandsImage) {
      throw image.malformed('its baseline has no "imagePrefixes", so no image would be checked');
    }
    releases.set(name, {
      name,
      sourceUrl: item.find('sourceUrl')?.text() ?? null,
      commit: item.find('commit')?.text() ?? null,
      application: await Listing.read([item.find('application')]),
      ima: await Listing.read([item.find('ima')]),
      image: image && (await parts.boot()).readImage(image),
    });
  }
  return [...releases.values()];
}
