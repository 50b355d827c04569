import { P256_GROUP, PAPER_GROUP } from './groups.js';

/**
 * @typedef {object} Profile the sizes that a scheme is used with
 * @property {string} label how a verification key names it
 * @property {number} modulusBits `B`
 * @property {number} digestLength `L/8`
 * @property {number} exponentBits `L + 1`
 * @property {number} ghrExponentLength
 * @property {import('./groups.js').Group} group
 */

/** @type {Profile} */
export const DEFAULT = {
  label: 'default',
  modulusBits: 3072,
  digestLength: 32,
  exponentBits: 257,
  ghrExponentLength: 32,
  group: P256_GROUP,
};

/**
 * Insecure: it is for comparison with the paper's figures.
 *
 * @type {Profile}
 */
export const PAPER = {
  label: 'paper',
  modulusBits: 1024,
  digestLength: 20,
  exponentBits: 161,
  ghrExponentLength: 128,
  group: PAPER_GROUP,
};
