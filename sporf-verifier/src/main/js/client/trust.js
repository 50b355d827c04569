import { keyLeafHash } from '../proof/merkle.js';
import { checkEpoch } from '../verifier/epoch.js';
import { isTimely } from '../verifier/time.js';
import { equal } from '../wire/bytes.js';
import { Rejection } from '../wire/rejection.js';
import { Cache } from './cache.js';
import { KeyRing } from './key-ring.js';
import { Logs } from './logs.js';
import { pause, within } from './waiting.js';

/**
 * @import { Policy } from '../policy/policy.js'
 * @import { Epoch } from '../proof/proofs.js'
 * @import { LogSource } from '../verifier/attestation.js'
 * @import { Demand } from '../verifier/demand.js'
 * @import { CheckedEpoch } from '../verifier/epoch.js'
 * @import { ProvedKey } from '../verifier/key.js'
 * @import { Clock } from './clock.js'
 * @import { Doubts } from './doubts.js'
 * @import { Resources } from './resources.js'
 */

const KEPT_RUNS = 32;
const REFETCH_PAUSE = 250;

/** One policy, and the keys, epochs and logs that have passed it. The next policy judges them all again. */
export class Trust {
  #clock;
  #demand;
  #doubts;
  /** @type {Logs} */
  #logs;
  /** @type {Cache<KeyRing>} */
  #rings = new Cache(KEPT_RUNS);
  /**
   * By the very object, which all the responses in a batch of seals share.
   *
   * @type {WeakMap<Epoch, Promise<CheckedEpoch>>}
   */
  #epochs = new WeakMap();
  /** @type {Set<{ origin: string }>} */
  #inFlight;

  /**
   * @param {Policy} policy
   * @param {Clock} clock
   * @param {Demand} demand
   * @param {Doubts} doubts is told of each epoch
   * @param {Trust} [previous] whose place this takes
   */
  constructor(policy, clock, demand, doubts, previous) {
    this.policy = policy;
    this.maxAge = 1000 * policy.maxAgeSeconds;
    this.#clock = clock;
    this.#demand = demand;
    this.#doubts = doubts;
    this.#logs = new Logs(previous && previous.#logs);
    this.#inFlight = previous ? previous.#inFlight : new Set();
    if (previous) {
      previous.#rings = new Cache(KEPT_RUNS); // Or an open stream would keep their keys fresh for good.
    }
  }

  /**
   * Keeps an origin's key proofs fresh while a request to it is in flight, however long that is.
   *
   * @param {string} origin
   * @returns {() => void} to be called when the request has ended
   */
  expect(origin) {
    const request = { origin };
    this.#inFlight.add(request);
    const rings = this.#rings.values().filter((ring) => ring.origin === origin);
    rings.forEach((ring) => ring.keepFresh());
    return () => this.#inFlight.delete(request);
  }

  /**
   * Step 4.
   *
   * @param {Resources} resources
   * @param {{ keyId: string, created: number }} signed
   * @param {number} now
   */
  async key(resources, { keyId, created }, now) {
    const ring = this.#ring(resources, keyId);
    let key = ring.known(keyId);
    if (!isTimely(created, now, this.maxAge)) {
      // Step 5 is bound to fail, so a newer epoch is not worth waiting for.
      key ??= await ring.fetch(keyId);
      key.epoch.requireFreshAt(now);
      return key.requireAllowedScheme();
    }
    if (!key?.epoch.isFreshAt(now)) {
      key = await this.fresh('key proof', now, () => ring.fetch(keyId));
    }
    ring.used(key);
    return key.requireAllowedScheme();
  }

  /**
   * Step 4 for a source, but for the scheme. Its proofs are not fetched ahead, since each costs two servers a request.
   *
   * @param {Resources} resources
   * @param {string} keyId
   * @param {number} now
   */
  async sourceKey(resources, keyId, now) {
    const ring = this.#ring(resources, keyId);
    const key = ring.known(keyId);
    return key?.epoch.isFreshAt(now) ? key : this.fresh('key proof', now, () => ring.fetch(keyId));
  }

  /**
   * Step 4 again, if it was an earlier policy that passed the key.
   *
   * @param {Resources} resources
   * @param {ProvedKey} key
   * @param {number} now when its response arrived
   */
  async admit(resources, key, now) {
    if (key.epoch.policy === this.policy) {
      return key;
    }
    const again = await this.key(resources, { keyId: key.leaf.id, created: now }, now);
    if (!equal(keyLeafHash(again.leaf), keyLeafHash(key.leaf))) {
      throw new Rejection('not-included', 'the key proof now shows another key than the one that signed');
    }
    return again;
  }

  /**
   * Fetches a proof until its epoch is fresh. One that is only too old is an outage, not an attack.
   *
   * @template {{ epoch: CheckedEpoch }} T
   * @param {string} name
   * @param {number | (() => number)} when a function, if fetching may correct the clock
   * @param {(deadline: AbortSignal) => Promise<T>} fetch
   * @returns {Promise<T>}
   */
  fresh(name, when, fetch) {
    let complaint = `the ${name} did not come within ${this.policy.maxAgeSeconds} s`;
    return within(
      this.maxAge,
      () => complaint,
      async (deadline) => {
        for (;;) {
          const proof = await fetch(deadline);
          const now = typeof when === 'function' ? when() : when;
          if (proof.epoch.isFreshAt(now)) {
            return proof;
          }
          const advice = "Check the server's TPM and time server, and this device's clock";
          complaint = `${proof.epoch.describeAge(now)}, and no newer one came. ${advice}`;
          await pause(REFETCH_PAUSE, deadline);
        }
      },
    );
  }

  /**
   * Checks an epoch, but not whether it is too old.
   *
   * @param {Epoch} epoch
   * @param {number} arrival by the device's clock
   * @param {Resources} resources
   */
  async check(epoch, arrival, resources) {
    const demand = resources.isSource ? {} : this.#demand; // No epoch's object comes both ways.
    const checking = this.#epochs.get(epoch) ?? checkEpoch(this.policy, epoch, this.logsAt(resources), demand);
    this.#epochs.set(epoch, checking);
    await checking
      .then((checked) => checked.requireSpeaksFor(resources.signedOrigin))
      .then(
        () => this.#doubts.passed(resources, epoch),
        (failure) => failure instanceof Rejection && this.#doubts.failed(resources, epoch, this.#clock.now(), failure),
      );
    const checked = await checking;
    return checked.requireNotAheadOf(await this.#clock.catchUp(arrival, checked.time));
  }

  /**
   * @param {Resources} resources
   * @returns {LogSource}
   */
  logsAt(resources) {
    return (claim) => this.#logs.replay(claim, resources);
  }

  /**
   * @param {Resources} resources
   * @param {string} keyId
   */
  #ring(resources, keyId) {
    // With the server's URL, so that one server cannot take the place of another's key.
    const name = `${resources.signedOrigin} ${resources.base}${keyId.split('.')[0]}`;
    const known = this.#rings.get(name);
    if (known) {
      return known;
    }
    /** @type {KeyRing} */
    const ring = new KeyRing(resources, {
      maxAge: this.maxAge,
      now: this.#clock.now,
      check: (epoch, arrival) => this.check(epoch, arrival, resources),
      isAwaited: () =>
        this.#rings.values().includes(ring) && [...this.#inFlight].some(({ origin }) => origin === ring.origin),
    });
    return this.#rings.set(name, ring);
  }
}
