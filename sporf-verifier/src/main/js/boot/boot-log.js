// The firmware's log of a boot, in the TCG's crypto-agile format, of which only SHA-256 is kept.

import { equal, latin1 } from '../wire/bytes.js';
import { malformed } from '../wire/rejection.js';
import { HASH_LENGTH, sha256 } from '../wire/sha256.js';
import { toHex } from '../wire/text.js';

/** @import { Bytes } from '../wire/bytes.js' */

/**
 * A replay authenticates the PCR and the digest, and neither the type nor the data.
 *
 * @typedef {{ pcr: number, type: number, digest: string, data: Bytes }} BootEvent
 */

/** Those of the boot loaders, the kernel, and what they are given. */
export const SOFTWARE_PCRS = [4, 8, 9, 11, 12, 13, 14];
export const SEPARATOR = toHex(sha256(new Uint8Array(4)));

const MAX_BYTES = 1_000_000;
const NO_ACTION = 3;
const SHA_256 = 0xb;
const SHA_1_LENGTH = 20;
const PCRS = 24;
const BANKS_AT = 24;
const LOCALITY = 'StartupLocality\0';
const NO_BANK = "no SHA-256 digests. Switch the TPM's SHA-256 bank on in the firmware, and boot through UEFI";
const SECURE_BOOT_PCR = 7;
/** The digest of the global variable `SecureBoot`, holding the byte 1. */
const SECURE_BOOT_ON = 'ccfc4bb32888a345bc8aeadaba552b627d99348c767681ab3141f5b01e40a40e';
/** What systemd extends PCR 11 with as the system starts and stops. */
const PHASES = ['enter-initrd', 'leave-initrd', 'sysinit', 'ready', 'shutdown', 'final'];
const PHASE_PCR = 11;

/** The events of one boot, replayed. It says nothing of whether a quote vouches for them. */
export class BootLog {
  /** @type {BootEvent[]} */
  #events = [];
  /** @type {Map<number, Bytes>} */
  #pcrs = new Map();

  /** @param {Bytes} bytes */
  constructor(bytes) {
    if (bytes.length > MAX_BYTES) {
      throw malformed(`a boot log may have at most ${MAX_BYTES} bytes`);
    }
    const input = new Cursor(bytes);
    const banks = readHeader(input);
    const first = new Uint8Array(HASH_LENGTH);
    const extensions = [];
    while (input.nextEvent()) {
      const [pcr, type, digest] = [input.number(4), input.number(4), readDigests(input, banks)];
      const data = input.take(input.number(4));
      if (type !== NO_ACTION) {
        if (pcr >= PCRS || !digest) {
          throw input.refusal(`has ${digest ? 'no PCR from 0 to 23' : 'no SHA-256 digest'}`);
        }
        this.#events.push({ pcr, type, digest: toHex(digest), data });
        extensions.push({ pcr, digest });
      } else if (data.length === LOCALITY.length + 1 && startsWith(data, LOCALITY)) {
        first[HASH_LENGTH - 1] = data[LOCALITY.length];
      }
    }
    this.#pcrs.set(0, first);
    extensions.forEach(({ pcr, digest }) => this.#pcrs.set(pcr, sha256(this.pcr(pcr), digest)));
  }

  /** @param {number} index */
  events(index) {
    return this.#events.filter(({ pcr }) => pcr === index);
  }

  /** @param {number} index */
  pcr(index) {
    return this.#pcrs.get(index) ?? new Uint8Array(HASH_LENGTH);
  }

  /** Only the firmware extends PCR 7 before its separator, and digests alone decide this. */
  get isSecureBoot() {
    const digests = this.events(SECURE_BOOT_PCR).map(({ digest }) => digest);
    return digests.slice(0, Math.max(0, digests.indexOf(SEPARATOR))).includes(SECURE_BOOT_ON);
  }

  /**
   * Whether a PCR holds these events, and after them nothing but systemd's fixed words.
   *
   * @param {number} index
   * @param {ReadonlyMap<number, Bytes>} quoted
   */
  explains(index, quoted) {
    const value = quoted.get(index);
    return value !== undefined && leadsTo(this.pcr(index), index === PHASE_PCR ? PHASES : ['os-separator'], value);
  }

  /**
   * Why a verifier cannot judge a boot by this log; undefined if it can.
   *
   * @param {ReadonlyMap<number, Bytes>} quoted
   */
  mismatch(quoted) {
    const needed = [...SOFTWARE_PCRS, SECURE_BOOT_PCR].sort((one, other) => one - other);
    const index = needed.find((pcr) => !this.explains(pcr, quoted));
    if (index === undefined) {
      return undefined;
    }
    return quoted.has(index)
      ? `its events do not replay to the quoted PCR ${index}, so some were changed or hidden, or a program has ` +
          'extended it since'
      : `the quote leaves out PCR ${index}`;
  }
}

/**
 * Any of the words may be left out, since not every initrd runs systemd.
 *
 * @param {Bytes} from
 * @param {string[]} words
 * @param {Bytes} value
 * @returns {boolean}
 */
function leadsTo(from, words, value) {
  return (
    equal(from, value) || words.some((word, i) => leadsTo(sha256(from, sha256(latin1(word))), words.slice(i + 1), value))
  );
}

/**
 * Whether a PCR holds what a stub left there, and after it nothing but systemd's phases.
 *
 * @param {number} index
 * @param {Bytes} left
 * @param {Bytes} value
 */
export function follows(index, left, value) {
  return leadsTo(left, index === PHASE_PCR ? PHASES : [], value);
}

/**
 * The length of each bank's digests, by its algorithm.
 *
 * @param {Cursor} input
 */
function readHeader(input) {
  input.take(4);
  const type = input.number(4);
  input.take(SHA_1_LENGTH);
  const data = input.take(input.number(4));
  if (type !== NO_ACTION || !startsWith(data, 'Spec ID Event03\0')) {
    throw malformed(`the log is in the old SHA-1 format, with ${NO_BANK}`);
  }
  const header = new Cursor(data);
  header.take(BANKS_AT);
  /** @type {Map<number, number>} */
  const banks = new Map();
  for (let left = header.number(4); left > 0; left--) {
    banks.set(header.number(2), header.number(2));
  }
  if (banks.get(SHA_256) !== HASH_LENGTH) {
    throw malformed(`the log has ${NO_BANK}`);
  }
  return banks;
}

/**
 * @param {Cursor} input
 * @param {Map<number, number>} banks
 */
function readDigests(input, banks) {
  /** @type {Bytes | undefined} */
  let found;
  for (let left = input.number(4); left > 0; left--) {
    const algorithm = input.number(2);
    const length = banks.get(algorithm);
    if (length === undefined || (algorithm === SHA_256 && found)) {
      throw input.refusal("has a digest that is repeated, or of a bank that the log's header does not list");
    }
    const digest = input.take(length);
    found = algorithm === SHA_256 ? digest : found;
  }
  return found;
}

/**
 * @param {Bytes} data
 * @param {string} text
 */
function startsWith(data, text) {
  return equal(data.subarray(0, text.length), latin1(text));
}

class Cursor {
  #bytes;
  #at = 0;
  #event = 0;

  /** @param {Bytes} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  nextEvent() {
    this.#event = this.#at;
    return this.#at < this.#bytes.length;
  }

  /** @param {number} length of a little-endian number */
  number(length) {
    return this.take(length).reduceRight((value, byte) => 256 * value + byte, 0);
  }

  /** @param {number} length */
  take(length) {
    if (length > this.#bytes.length - this.#at) {
      throw this.refusal('is cut short, or this is no boot log');
    }
    this.#at += length;
    return this.#bytes.subarray(this.#at - length, this.#at);
  }

  /** @param {string} problem */
  refusal(problem) {
    return malformed(`the event at byte ${this.#event} ${problem}`);
  }
}
