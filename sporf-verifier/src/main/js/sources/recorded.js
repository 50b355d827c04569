import { readKeyProof, readSeal } from '../proof/proofs.js';
import { findKey } from '../verifier/key.js';
import { withKey, withSeal } from './judge.js';
import { parseSources } from './list.js';
import { requirePassed } from './tree.js';

/**
 * @import { Exchange } from '../http/exchange.js'
 * @import { Policy } from '../policy/policy.js'
 * @import { Epoch } from '../proof/proofs.js'
 * @import { CheckedEpoch } from '../verifier/epoch.js'
 * @import { JsonValue } from '../wire/json-value.js'
 */

/**
 * Judges a response's sources, with the proofs that its receipt holds. A seal that is there is always checked.
 *
 * @param {JsonValue} receipt
 * @param {Policy} policy
 * @param {Exchange} exchange whose signature has verified
 * @param {(epoch: Epoch) => Promise<CheckedEpoch>} check with its age, and with no demand of a release
 */
export async function checkRecordedSources(receipt, policy, { request, response }, check) {
  const { listed, overflowed } = parseSources(response.fields.get('sporf-sources'));
  const withKeys = listed.map((source, i) =>
    withKey(policy, source, async ({ id }, show) => {
      const proof = readKeyProof(proofsOf(receipt, i).get('keyProof'));
      show(proof.epoch);
      return findKey(proof, (await check(proof.epoch)).requireSpeaksFor(source.origin), id);
    }),
  );
  const withSeals = requirePassed(policy, request.target, await Promise.all(withKeys), overflowed).map((source, i) => {
    const json = proofsOf(receipt, i).find('seal');
    return !json
      ? source
      : withSeal(source, async () => {
          const { leaves, epoch } = readSeal(json);
          return { leaves, epoch: await check(epoch) };
        });
  });
  return requirePassed(policy, request.target, await Promise.all(withSeals));
}

/**
 * @param {JsonValue} receipt
 * @param {number} index of a source in the response's list
 */
function proofsOf(receipt, index) {
  const proofs = receipt.get('sources').items().at(index);
  if (!proofs) {
    throw receipt.get('sources').malformed('expected the proofs of each source that the response lists');
  }
  return proofs;
}
