// The groups of the DL schemes.

import { P256, readPoint, sumOfProducts, toAffine } from '../arithmetic/curve.js';
import { modPow } from '../arithmetic/modular.js';
import { demand, Fields } from './fields.js';

/**
 * @typedef {bigint[]} Element a point's affine coordinates, or one residue
 * @typedef {object} Group of prime order, written additively
 * @property {bigint} order
 * @property {Element} generator
 * @property {(fields: Fields, name: string) => Element} read takes any element but the identity
 * @property {(sum: Element, elements: Element[], scalars: bigint[]) => boolean} isSum of each element times its scalar
 */

const UNCOMPRESSED = 4;

/** @type {Group} */
export const P256_GROUP = {
  order: P256.n,
  generator: P256.g.slice(0, 2),
  read(fields, name) {
    const encoded = fields.bytes(name, 1 + 2 * P256.width);
    const parts = new Fields(encoded, 'joined');
    demand(parts.bytes(name, 1)[0] === UNCOMPRESSED, name, 'is not an uncompressed point');
    const point = [parts.below(`${name}.x`, P256.p), parts.below(`${name}.y`, P256.p)];
    demand(readPoint(P256, encoded) !== undefined, name, 'is not on the curve');
    return point;
  },
  isSum(sum, elements, scalars) {
    /** @type {import('../arithmetic/curve.js').Point[]} */
    const points = elements.map(([x, y]) => [x, y, 1n]);
    const found = toAffine(P256, sumOfProducts(P256, points, scalars));
    return found !== undefined && found[0] === sum[0] && found[1] === sum[1];
  },
};

// The server derives these from a seed, and a test holds the two alike.
const PRIME = BigInt(
  '0xbcff303581684704dca0826185d987dd053d6bd2ae313aac78689b1c82522a4f' +
    '30aeb10c3022ffa79dd516cb6779cf1b05ff9a8a821a17017e1821ec5c16ed68' +
    '97d7693dbb15405de0af4213dc85d2f6fb1077cc431884ad7604bf73d20235c8' +
    '6ba724683a18ab29c14ca849cb33f7c0a065376eaff34dd13daacbdc3a9ec7ef',
);
const GENERATOR = BigInt(
  '0x87749e8b896babe83d9a0e63e1a711eabd406f72bb9d709b5a14b92f9d0e7489' +
    '7ab101faeaac2beb162ef122d4646dbed35f4ef0044f63da2d5e366bfc57949b' +
    'bdb6fa9dd658e322e391b5608bac29fab38eba3ce3cd01047d40e56450c22c9e' +
    '299f7bce3f93a28e4c2a964154b93170b80eef970f9e5a20bc9ded94e781e76a',
);
const ORDER = 0xc02a221533012c837e4766fb027c114f875c9485n;

/** @type {Group} */
export const PAPER_GROUP = {
  order: ORDER,
  generator: [GENERATOR],
  read(fields, name) {
    const residue = fields.positiveBelow(name, PRIME);
    demand(residue !== 1n, name, 'is the identity');
    demand(modPow(residue, ORDER, PRIME) === 1n, name, 'is not in the subgroup');
    return [residue];
  },
  isSum([sum], elements, scalars) {
    const powers = elements.map(([residue], i) => modPow(residue, scalars[i], PRIME));
    return powers.reduce((product, power) => (product * power) % PRIME) === sum;
  },
};
