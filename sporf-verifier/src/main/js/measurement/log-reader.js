import { located, malformed } from '../wire/rejection.js';
import { toHex } from '../wire/text.js';

/** @import { Bytes } from '../wire/bytes.js' */

/**
 * A replay authenticates an entry's template data and nothing else, and nothing at all of a violation.
 *
 * @typedef {object} LogEntry
 * @property {boolean} isViolation
 * @property {Bytes} data
 * @property {string} name
 * @property {string} digest as a policy lists it, such as `sha256:<hex>`
 * @property {Bytes} [thirdField] such as a file's signature or a measured buffer
 */

const PCR_LENGTH = 4;
const TEMPLATE_HASH_LENGTH = 20;
const MAX_PART_BYTES = 1 << 20;
const COLON = 0x3a;
const DECODER = new TextDecoder('utf-8', { ignoreBOM: true });

/** Reads entries in the kernel's binary format from bytes that may be hostile. It never looks past the next entry. */
export class LogReader {
  #log;

  /** @param {Bytes} bytes */
  constructor(bytes) {
    this.#log = new Parts(bytes);
  }

  /** Whether any bytes are left, be they a whole entry or not. */
  hasNext() {
    return this.#log.hasNext();
  }

  /** How many bytes the entries read so far take. */
  get position() {
    return this.#log.at;
  }

  /** @returns {LogEntry} */
  next() {
    const start = this.position;
    try {
      this.#log.take(PCR_LENGTH);
      const isViolation = this.#log.take(TEMPLATE_HASH_LENGTH).every((byte) => byte === 0);
      this.#log.next(); // The template's name, which decides nothing.
      const data = this.#log.next();
      const { name, digest, thirdField } = isViolation ? parseIfPossible(data) : parseTemplateData(data);
      return { isViolation, data, name, digest, thirdField };
    } catch (error) {
      throw located(error, `the log entry at byte ${start}`);
    }
  }
}

/** Parts that each follow their little-endian length. */
class Parts {
  #bytes;
  at = 0;

  /** @param {Bytes} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  hasNext() {
    return this.at < this.#bytes.length;
  }

  next() {
    const bytes = this.#bytes;
    const at = this.#advance(4);
    const length = (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0;
    if (length > MAX_PART_BYTES) {
      throw malformed(`it claims ${length} bytes, where the limit is ${MAX_PART_BYTES}`);
    }
    return this.take(length);
  }

  /** @param {number} length */
  take(length) {
    return this.#bytes.subarray(this.#advance(length), this.at);
  }

  /** @param {number} length */
  #advance(length) {
    if (length > this.#bytes.length - this.at) {
      throw malformed('it is cut short');
    }
    this.at += length;
    return this.at - length;
  }
}

/** @param {Bytes} data */
function parseTemplateData(data) {
  const fields = new Parts(data);
  const digest = parseDigest(fields.next());
  const name = parseName(fields.next());
  const thirdField = fields.hasNext() ? fields.next() : undefined;
  while (fields.hasNext()) {
    fields.next();
  }
  return { digest, name, thirdField };
}

/**
 * Anyone may have rewritten a violation's data, so its shape must not decide anything either.
 *
 * @param {Bytes} data
 */
function parseIfPossible(data) {
  try {
    return parseTemplateData(data);
  } catch {
    return { digest: '', name: '', thirdField: undefined };
  }
}

/** @param {Bytes} field */
function parseDigest(field) {
  const end = field.findIndex((byte, at) => byte === COLON && field[at + 1] === 0);
  if (end < 1) {
    throw malformed('the digest does not name its algorithm');
  }
  return `${decode(field.subarray(0, end))}:${toHex(field.subarray(end + 2))}`;
}

/** @param {Bytes} field */
function parseName(field) {
  if (field[field.length - 1] !== 0) {
    throw malformed('the name does not end in a zero byte');
  }
  return decode(field.subarray(0, -1));
}

/**
 * UTF-8, with U+FFFD for what is not.
 *
 * @param {Bytes} bytes
 */
function decode(bytes) {
  const text = DECODER.decode(bytes);
  return text.includes('\uFFFD') ? DECODER.decode(withoutSurrogates(bytes)) : text;
}

/**
 * Enrolment, in Java, writes one U+FFFD for an encoded surrogate, where TextDecoder gives one for each of its bytes.
 *
 * @param {Bytes} bytes
 */
function withoutSurrogates(bytes) {
  const copy = bytes.slice();
  for (let at = copy.indexOf(0xed); at >= 0; at = copy.indexOf(0xed, at + 1)) {
    if (copy[at + 1] >> 5 === 0b101) {
      const isWhole = copy[at + 2] >> 6 === 0b10;
      copy.set(isWhole ? [0xef, 0xbf, 0xbd] : [0xef, 0xbf], at);
    }
  }
  return copy;
}
