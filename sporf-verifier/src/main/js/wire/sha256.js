// SHA-256 (FIPS 180-4) for short inputs. Paths and logs chain their hashes, and a promise for each would cost more
// than the hash. Nothing that is hashed here is secret.

import { concat } from './bytes.js';

/** @import { Bytes } from './bytes.js' */

export const HASH_LENGTH = 32;

const BLOCK = 64;
const PRIMES = Array.from({ length: 310 }, (_, i) => i + 2).filter(isPrime);
const INITIAL = Int32Array.from(PRIMES.slice(0, 8), (prime) => fractionOfRoot(prime, 2n));
const ROUND = Int32Array.from(PRIMES, (prime) => fractionOfRoot(prime, 3n));

const state = new Int32Array(8);
const schedule = new Int32Array(64);
const tail = new Uint8Array(2 * BLOCK);
const tailView = new DataView(tail.buffer);

/** @param {readonly ArrayLike<number>[]} parts */
export function sha256(...parts) {
  const message = concat(...parts);
  const hash = new Uint8Array(HASH_LENGTH);
  sha256Into(hash, 0, message, 0, message.length);
  return hash;
}

/**
 * Hashes `source[from, to)` to `target[at]`, allocating nothing.
 *
 * @param {Bytes} target
 * @param {number} at
 * @param {Bytes} source
 * @param {number} from
 * @param {number} to
 */
export function sha256Into(target, at, source, from, to) {
  state.set(INITIAL);
  let next = from;
  for (; next + BLOCK <= to; next += BLOCK) {
    compress(source, next);
  }
  const left = to - next;
  const padded = left < BLOCK - 8 ? BLOCK : 2 * BLOCK;
  tail.fill(0);
  for (let i = 0; i < left; i++) {
    tail[i] = source[next + i];
  }
  tail[left] = 0x80;
  tailView.setUint32(padded - 8, (to - from) / 2 ** 29);
  tailView.setUint32(padded - 4, (to - from) << 3);
  for (let block = 0; block < padded; block += BLOCK) {
    compress(tail, block);
  }
  for (let i = 0; i < HASH_LENGTH; i++) {
    target[at + i] = state[i >> 2] >>> (24 - 8 * (i & 3));
  }
}

/**
 * @param {Bytes} bytes
 * @param {number} at where the block starts
 */
function compress(bytes, at) {
  expand(bytes, at);
  let a = state[0], b = state[1], c = state[2], d = state[3], e = state[4], f = state[5], g = state[6], h = state[7];
  for (let t = 0; t < 64; t++) {
    const t1 = (h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) + ROUND[t] + schedule[t]) | 0;
    const t2 = ((rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c))) | 0;
    h = g;
    g = f;
    f = e;
    e = (d + t1) | 0;
    d = c;
    c = b;
    b = a;
    a = (t1 + t2) | 0;
  }
  state[0] += a;
  state[1] += b;
  state[2] += c;
  state[3] += d;
  state[4] += e;
  state[5] += f;
  state[6] += g;
  state[7] += h;
}

/**
 * @param {Bytes} bytes
 * @param {number} at
 */
function expand(bytes, at) {
  for (let t = 0, i = at; t < 16; t++, i += 4) {
    schedule[t] = (bytes[i] << 24) | (bytes[i + 1] << 16) | (bytes[i + 2] << 8) | bytes[i + 3];
  }
  for (let t = 16; t < 64; t++) {
    const early = schedule[t - 15];
    const late = schedule[t - 2];
    const sigma0 = rotate(early, 7) ^ rotate(early, 18) ^ (early >>> 3);
    const sigma1 = rotate(late, 17) ^ rotate(late, 19) ^ (late >>> 10);
    schedule[t] = schedule[t - 16] + sigma0 + schedule[t - 7] + sigma1;
  }
}

/**
 * @param {number} word
 * @param {number} bits
 */
function rotate(word, bits) {
  return (word >>> bits) | (word << (32 - bits));
}

/** @param {number} number */
function isPrime(number) {
  let divisor = 2;
  while (number % divisor !== 0) {
    divisor++;
  }
  return divisor === number;
}

/**
 * The first 32 bits after the point, which is how the standard defines its constants. In integers, so it is exact.
 *
 * @param {number} prime
 * @param {bigint} degree
 */
function fractionOfRoot(prime, degree) {
  const scaled = BigInt(prime) << (32n * degree);
  let root = 0n;
  for (let bit = 1n << 36n; bit > 0n; bit >>= 1n) {
    if ((root | bit) ** degree <= scaled) {
      root |= bit;
    }
  }
  return Number(BigInt.asIntN(32, root));
}
