import { readInclusion, readTime } from '../proof/proofs.js';
import { checkNonce, checkTime } from '../verifier/epoch.js';
import { isAhead } from '../verifier/time.js';
import { toHex } from '../wire/text.js';
import { messageOf, Outage } from './error.js';
import { jsonOf } from './resources.js';
import { Paced, within } from './waiting.js';

/**
 * @import { Policies } from './policies.js'
 * @import { Resources } from './resources.js'
 */

const NONCE_BYTES = 32;
const ASKING_GAP = 10_000;

/** The most by which a corrected clock can be off. */
const LONGEST_ROUND_TRIP = 5000;

/** The device's clock, which a time server corrects when a response disagrees with it. */
export class Clock {
  #offset = 0;
  /** @type {Paced<void> | undefined} */
  #asking;
  #remedy = 'Set the clock, or give createSporf a timeUrl';
  /** Why the time server was of no use, when it was last asked. @type {string | undefined} */
  failure;

  /**
   * @param {Resources} timeServer
   * @param {Policies} policies
   */
  follow(timeServer, policies) {
    this.#asking = new Paced(ASKING_GAP, async () => {
      try {
        this.#offset = await measureOffset(timeServer, policies);
        this.#remedy = 'The clock was checked with the time server';
        this.failure = undefined;
      } catch (failure) {
        this.#remedy = this.failure = `The time server could not correct the clock: ${messageOf(failure)}`;
      }
    });
  }

  now = () => this.corrected(Date.now());

  /** @param {number} time by the device's clock */
  corrected(time) {
    return time + this.#offset;
  }

  /**
   * The best that is known of when a response arrived. Its own claim only prompts a question, and sets nothing.
   *
   * @param {number} arrival by the device's clock
   * @param {number} created
   * @param {number} maxAge
   */
  async timeOf(arrival, created, maxAge) {
    const age = this.corrected(arrival) - created;
    if (age > maxAge / 2) {
      const asked = this.check();
      if (age > maxAge) {
        await asked;
      }
    }
    return this.catchUp(arrival, created);
  }

  /**
   * As {@link timeOf}, for a proof. An old one is no sign of a wrong clock, but one that is ahead may be.
   *
   * @param {number} arrival by the device's clock
   * @param {number} time that the proof bears
   */
  async catchUp(arrival, time) {
    if (isAhead(time, this.corrected(arrival))) {
      await this.check();
    }
    return this.corrected(arrival);
  }

  /** Asks the time server, if there is one and it was not asked just now. */
  check() {
    return this.#asking?.resting ? undefined : this.#asking?.run();
  }

  /**
   * @param {number} now
   * @param {number} created
   */
  explain(now, created) {
    const skew = `${Math.round(Math.abs(now - created) / 1000)} s ${now < created ? 'behind' : 'ahead of'}`;
    const otherwise = now < created ? '' : ', or the response was held up, as it is while a device sleeps';
    return `This device's clock is ${skew} the server's${otherwise}. ${this.#remedy}`;
  }
}

/**
 * @param {Resources} timeServer
 * @param {Policies} policies
 */
async function measureOffset(timeServer, policies) {
  const nonce = crypto.getRandomValues(new Uint8Array(NONCE_BYTES));
  const late = () => 'its answer took too long';
  const asked = Date.now();
  const body = await within(LONGEST_ROUND_TRIP, late, (deadline) =>
    timeServer.get(`time?nonce=${toHex(nonce)}`, deadline),
  );
  // A timer does not run while the device sleeps.
  if (Math.abs(Date.now() - asked) > LONGEST_ROUND_TRIP) {
    throw new Outage(late());
  }
  const answer = jsonOf(body);
  const time = readTime(answer.get('time'));
  await policies.apply(async (trust) => {
    const { machine } = await checkTime(trust.policy, time, trust.logsAt(timeServer));
    // This clock serves every origin and tells the policy's own expiry, and an issuer may reach neither.
    if (!trust.policy.machines.includes(machine)) {
      throw new Outage('it is only certified. List it among the machines of the policy');
    }
  }, true);
  checkNonce(time, readInclusion(answer), nonce);
  // The server read its clock after it was asked, so delay can make proofs look older but never fresher.
  return time.unixMillis - asked;
}
