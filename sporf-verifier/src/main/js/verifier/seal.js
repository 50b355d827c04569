import { includes } from '../proof/merkle.js';
import { Rejection } from '../wire/rejection.js';
import { printable } from '../wire/text.js';

/**
 * @import { Inclusion } from '../proof/merkle.js'
 * @import { Bytes } from '../wire/bytes.js'
 * @import { Party } from './attestation.js'
 * @import { CheckedEpoch } from './epoch.js'
 * @import { ProvedKey } from './key.js'
 */

/**
 * Step 6, once the seal's epoch has been checked.
 *
 * @param {{ leaves: readonly Inclusion[] }} seal
 * @param {CheckedEpoch} epoch the seal's
 * @param {ProvedKey} key
 * @param {Bytes} leaf the hash of the response's leaf
 * @param {string} origin the request's
 */
export function checkSeal(seal, epoch, key, leaf, origin) {
  const stranger = strangerTo(key.epoch.web, epoch.web);
  if (stranger) {
    throw wrongRun(stranger);
  }
  if (!seal.leaves.some((inclusion) => includes(epoch.tree, inclusion, leaf))) {
    throw new Rejection(
      'not-included',
      'no path in the seal takes this response to the quoted root. The seal is for another response, or the server ' +
        'never recorded this one',
    );
  }
  // The run is the key's, but its certificate and its time server may be others.
  epoch.requireSpeaksFor(origin);
}

/**
 * What the other party is, in words, unless it is the signer's machine, run and boot.
 *
 * @param {Party} signer
 * @param {Party} other
 */
export function strangerTo(signer, other) {
  if (signer.machine.key.machine !== other.machine.key.machine) {
    return `another machine, ${printable(other.machine.name)},`;
  } else if (signer.run !== other.run) {
    return 'another run';
  } else if (signer.boot.resetCount !== other.boot.resetCount || signer.boot.restartCount !== other.boot.restartCount) {
    return 'another boot';
  }
  return undefined;
}

/** @param {string} source */
function wrongRun(source) {
  return new Rejection(
    'wrong-run',
    `the seal is from ${source} than the key proof, so it says nothing of the state in which the response was made. ` +
      'Repeat the request if that is safe',
  );
}
