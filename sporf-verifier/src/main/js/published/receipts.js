import { messageOf } from '../client/error.js';
import { PolicyError } from '../policy/policy.js';
import { located, Rejection } from '../wire/rejection.js';
import { toInstant } from '../wire/text.js';
import { readPin } from './publishers.js';
import { openPolicy } from './signed-policy.js';
import { readSource } from './source.js';

/**
 * @import { PolicySource } from '../client/policies.js'
 * @import { Judge } from '../verifier/receipt.js'
 * @import { Pin } from './publishers.js'
 * @import { SignedPolicy } from './signed-policy.js'
 */

/**
 * Has each receipt judged under its own policy, less what the newest known one revokes.
 *
 * @param {PolicySource | null | undefined} source of the newest known policy, which may have expired
 * @param {Pin} given
 * @returns {Promise<Judge>}
 */
export async function judgeUnder(source, given) {
  const pin = await readPin(given);
  const opening = source ? readSource(source, fetch).then((text) => openPolicy(text, pin)) : undefined;
  const newest = await opening?.catch((failure) => Promise.reject(new PolicyError(messageOf(failure))));

  return async (receipt) => {
    const json = receipt.find('policy');
    const own = json ? await openPolicy(json, pin).catch((error) => Promise.reject(located(error, 'policy'))) : newest;
    if (!own) {
      throw new Rejection('wrong-publisher', 'the receipt has no signed policy. Give the policy that it passed under');
    }
    const revoked = newest?.policy.revoked ?? new Map();
    if (newest) {
      checkPublishers(own, newest, (id) => revoked.has(id));
    }
    return {
      policy: { ...own.policy, revoked: new Map([...own.policy.revoked, ...revoked]) },
      requireLiveAt(time) {
        if (own.hasExpired(time)) {
          throw new Rejection('policy-expired', `policy ${own.sequence} expired at ${toInstant(own.expires)}, before the response`);
        }
      },
    };
  };
}

/**
 * Holds a receipt's policy against what the newest known one, under the same pin, says of its publishers.
 *
 * @param {SignedPolicy} own
 * @param {SignedPolicy} newest
 * @param {(id: string) => boolean} isRevoked
 */
function checkPublishers(own, newest, isRevoked) {
  const { handovers, publishers, signers } = own.signed;
  const known = newest.signed.handovers.filter(({ sequence }) => sequence <= own.sequence);
  own.requireHandovers(known);
  // A handover that the newest policy carries stands, even if the keys that made it were revoked since.
  const givers = handovers.slice(known.length).flatMap(({ from }) => from.keys);
  if (givers.some(({ id }) => isRevoked(id)) || signers.filter(({ id }) => !isRevoked(id)).length < publishers.threshold) {
    throw new Rejection('wrong-publisher', `policy ${own.sequence} rests on a publisher's key that was revoked`);
  }
}
