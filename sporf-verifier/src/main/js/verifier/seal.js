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
 */
export function checkSeal(seal, epoch, key, leaf) {
  checkSameRun(key.epoch.web, epoch.web);
  if (!seal.leaves.some((inclusion) => includes(epoch.tree, inclusion, leaf))) {
    throw new Rejection(
      'not-included',
      'no path in the seal takes this response to the quoted root. The seal is for another response, or the server ' +
        'never recorded this one',
    );
  }
}

/**
 * @param {Party} signer
 * @param {Party} sealer
 */
function checkSameRun(signer, sealer) {
  if (signer.machine.key.machine !== sealer.machine.key.machine) {
    throw wrongRun(`another machine, ${printable(sealer.machine.name)},`);
  } else if (signer.run !== sealer.run) {
    throw wrongRun('another run');
  } else if (
    signer.boot.resetCount !== sealer.boot.resetCount ||
    signer.boot.restartCount !== sealer.boot.restartCount
  ) {
    throw wrongRun('another boot');
  }
}

/** @param {string} source */
function wrongRun(source) {
  return new Rejection(
    'wrong-run',
    `the seal is from ${source} than the key proof, so it says nothing of the state in which the response was made. ` +
      'Repeat the request if that is safe',
  );
}
