// Arithmetic on public values only: none of it takes constant time.

/**
 * @param {bigint} base
 * @param {bigint} exponent
 * @param {bigint} modulus
 */
export function modPow(base, exponent, modulus) {
  let result = 1n;
  for (const bit of exponent.toString(2)) {
    result = (result * result) % modulus;
    if (bit === '1') {
      result = (result * base) % modulus;
    }
  }
  return result;
}

/**
 * @param {bigint} value not negative
 * @param {bigint} modulus
 * @returns {bigint | undefined} undefined unless the two are coprime
 */
export function modInverse(value, modulus) {
  let [remainder, next] = [modulus, value % modulus];
  let [factor, nextFactor] = [0n, 1n];
  while (next !== 0n) {
    const quotient = remainder / next;
    [remainder, next] = [next, remainder - quotient * next];
    [factor, nextFactor] = [nextFactor, factor - quotient * nextFactor];
  }
  return remainder === 1n ? (factor + modulus) % modulus : undefined;
}

/** @param {bigint} value greater than zero */
export function bitLength(value) {
  return value.toString(2).length;
}

/** @param {bigint} value greater than zero */
export function byteLength(value) {
  return Math.ceil(bitLength(value) / 8);
}
