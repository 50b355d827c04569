// What a server signs about a large file.

import { equal, utf8 } from '../wire/bytes.js';
import { parseJson } from '../wire/json.js';
import { malformed, within } from '../wire/rejection.js';
import { sha256 } from '../wire/sha256.js';

/**
 * @import { Bytes } from '../wire/bytes.js'
 * @import { JsonValue } from '../wire/json-value.js'
 */

/**
 * @typedef {object} Metadata
 * @property {Bytes} contentId
 * @property {string} name
 * @property {number} revision
 * @property {number} size
 * @property {number} blockSize
 * @property {number} blocks how many there are
 * @property {Bytes} root
 * @property {string[]} mirrors
 */

const MIN_BLOCK_SIZE = 2 ** 12;
const MAX_BLOCK_SIZE = 2 ** 20;
const MAX_BLOCKS = 2 ** 22;
const MAX_MIRRORS = 16;
const MAX_NAME_BYTES = 255;
const MAX_MIRROR_LENGTH = 1024;
const NOT_A_NAME = /^\.{0,2}$|[/\\\p{Cc}\p{Cs}]/u;
const ORIGIN = /https?:\/\/(?:[A-Za-z0-9.-]+|\[[0-9A-Fa-f:]+\])(?::[0-9]{1,5})?/;
const SEGMENT = /(?:[A-Za-z0-9._~!$&'()*+,;=:@-]|%[0-9A-Fa-f]{2})+/;
const MIRROR = new RegExp(`^(?:${ORIGIN.source})?/(?:${SEGMENT.source}/)*$`);

/** @param {Bytes} body */
export function readMetadata(body) {
  return within("the body is not a file's metadata", () => read(parseJson(decode(body))));
}

/**
 * @param {Metadata} file
 * @param {number} index
 */
export function blockLength({ size, blockSize }, index) {
  return Math.min(blockSize, size - index * blockSize);
}

/** @param {string[]} urls */
export function checkMirrors(urls) {
  if (urls.length > MAX_MIRRORS) {
    throw malformed(`a file may have ${MAX_MIRRORS} mirrors at most`);
  }
  if (urls.some((url) => url.length > MAX_MIRROR_LENGTH || !MIRROR.test(url))) {
    throw malformed("a mirror is a directory's http or https URL, or an absolute path, with no user, query or fragment");
  }
  return urls;
}

/**
 * @param {JsonValue} json
 * @returns {Metadata}
 */
function read(json) {
  if (json.get('version').number() !== 1) {
    throw json.get('version').malformed('only version 1 is known');
  }
  const size = json.get('size').number();
  const blockSize = json.get('blockSize').number();
  const root = json.get('root').hash();
  if (blockSize < MIN_BLOCK_SIZE || blockSize > MAX_BLOCK_SIZE) {
    throw malformed(`blockSize must be from ${MIN_BLOCK_SIZE} to ${MAX_BLOCK_SIZE}, not ${blockSize}`);
  } else if (size > blockSize * MAX_BLOCKS) {
    throw malformed(`a file may have ${MAX_BLOCKS} blocks at most`);
  } else if (size === 0 && !equal(root, sha256())) {
    throw malformed('the file is empty, and its root is not that of an empty tree');
  }
  const mirrors = json.get('mirrors').items();
  return {
    contentId: json.get('contentId').hash(),
    name: json.get('name').parse(checkName),
    revision: json.get('revision').number(),
    size,
    blockSize,
    blocks: Math.ceil(size / blockSize),
    root,
    mirrors: checkMirrors(mirrors.map((mirror) => mirror.text())),
  };
}

/** @param {string} name */
function checkName(name) {
  if (NOT_A_NAME.test(name) || utf8(name).length > MAX_NAME_BYTES) {
    throw malformed(`expected a file's name of 1 to ${MAX_NAME_BYTES} bytes, without slashes or control characters`);
  }
  return name;
}

/** @param {Bytes} body */
function decode(body) {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(body);
  } catch {
    throw malformed('the text is not UTF-8');
  }
}
