// NIST curves, on public values only.

import { bitLength, modInverse } from './modular.js';
import { toBigInt } from './numbers.js';

/**
 * @import { Bytes } from '../wire/bytes.js'
 * @typedef {[bigint, bigint, bigint]} Point Jacobian X, Y and Z, each between -p and p; Z is 0 at infinity
 * @typedef {{ width: number, p: bigint, b: bigint, n: bigint, g: Point }} Curve y² = x³ - 3x + b, of prime order n
 */

/** @type {Curve} */
export const P256 = {
  width: 32,
  p: 0xffffffff00000001000000000000000000000000ffffffffffffffffffffffffn,
  b: 0x5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604bn,
  n: 0xffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551n,
  g: [
    0x6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296n,
    0x4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5n,
    1n,
  ],
};

/** @type {Curve} */
export const P384 = {
  width: 48,
  p: 0xfffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffeffffffff0000000000000000ffffffffn,
  b: 0xb3312fa7e23ee7e4988e056be3f82d19181d9c6efe8141120314088f5013875ac656398d8a2ed19d2a85c8edd3ec2aefn,
  n: 0xffffffffffffffffffffffffffffffffffffffffffffffffc7634d81f4372ddf581a0db248b0a77aecec196accc52973n,
  g: [
    0xaa87ca22be8b05378eb1c71ef320ad746e1d3b628ba79b9859f741e082542a385502f25dbf55296c3a545e3872760ab7n,
    0x3617de4a96262c6f5d9e98bf9292dc29f8f41dbd289a147ce9da3113b5f0b8c00a60b1ce1d7e819d7a431d7c90ea0e5fn,
    1n,
  ],
};

const UNCOMPRESSED = 4;

/** @type {Point} */
const INFINITY = [1n, 1n, 0n];

/**
 * @param {Curve} curve
 * @param {Bytes} encoded
 * @returns {Point | undefined} undefined unless it is an uncompressed point on the curve
 */
export function readPoint({ width, p, b }, encoded) {
  if (encoded.length !== 1 + 2 * width || encoded[0] !== UNCOMPRESSED) {
    return undefined;
  }
  const x = toBigInt(encoded.subarray(1, 1 + width));
  const y = toBigInt(encoded.subarray(1 + width));
  return x < p && y < p && (x * x * x - 3n * x + b - y * y) % p === 0n ? [x, y, 1n] : undefined;
}

/**
 * The sum of each point times its scalar, with one chain of doublings for all.
 *
 * @param {Curve} curve
 * @param {Point[]} points
 * @param {bigint[]} scalars
 */
export function sumOfProducts({ p }, points, scalars) {
  let subsetSums = [INFINITY];
  for (const point of points) {
    subsetSums = [...subsetSums, ...subsetSums.map((sum) => add(sum, point, p))];
  }
  let sum = INFINITY;
  for (let bit = BigInt(Math.max(...scalars.map(bitLength)) - 1); bit >= 0n; bit--) {
    const subset = scalars.reduce((bits, scalar, i) => bits | (Number((scalar >> bit) & 1n) << i), 0);
    sum = add(double(sum, p), subsetSums[subset], p);
  }
  return sum;
}

/**
 * @param {Curve} curve
 * @param {Point} point
 * @returns {[bigint, bigint] | undefined} undefined at infinity
 */
export function toAffine({ p }, [x, y, z]) {
  const inverse = modInverse(z + p, p);
  return inverse === undefined ? undefined : [((x + p) * inverse ** 2n) % p, ((y + p) * inverse ** 3n) % p];
}

/**
 * @param {Point} point
 * @param {bigint} p
 * @returns {Point}
 */
function double([x, y, z], p) {
  const yy = (y * y) % p;
  const zz = (z * z) % p;
  const s = (4n * x * yy) % p;
  const m = (3n * (x - zz) * (x + zz)) % p;
  const x3 = (m * m - 2n * s) % p;
  return [x3, (m * (s - x3) - 8n * yy * yy) % p, (2n * y * z) % p];
}

/**
 * @param {Point} P
 * @param {Point} Q
 * @param {bigint} p
 * @returns {Point}
 */
function add(P, Q, p) {
  const [x1, y1, z1] = P;
  const [x2, y2, z2] = Q;
  if (z1 === 0n || z2 === 0n) {
    return z1 === 0n ? Q : P;
  }
  const zz1 = (z1 * z1) % p;
  const zz2 = (z2 * z2) % p;
  const u1 = (x1 * zz2) % p;
  const s1 = (y1 * zz2 * z2) % p;
  const h = (x2 * zz1 - u1) % p;
  const r = (y2 * zz1 * z1 - s1) % p;
  if (h === 0n) {
    return r === 0n ? double(P, p) : INFINITY;
  }
  const hh = (h * h) % p;
  const hhh = (hh * h) % p;
  const v = (u1 * hh) % p;
  const x3 = (r * r - hhh - 2n * v) % p;
  return [x3, (r * (v - x3) - s1 * hhh) % p, (z1 * z2 * h) % p];
}
