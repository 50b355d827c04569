import { readKeyProof } from '../proof/proofs.js';
import { ECDSA_P256 } from '../quote/p256.js';
import { findKey, proveKey } from '../verifier/key.js';
import { Rejection } from '../wire/rejection.js';
import { Cache } from './cache.js';
import { Outage } from './error.js';
import { jsonOf } from './resources.js';
import { inBackground, within } from './waiting.js';

/**
 * @import { Epoch, KeyProof } from '../proof/proofs.js'
 * @import { CheckedEpoch } from '../verifier/epoch.js'
 * @import { ProvedKey } from '../verifier/key.js'
 * @import { Resources } from './resources.js'
 */

/**
 * @typedef {object} Surroundings
 * @property {number} maxAge in milliseconds
 * @property {() => number} now
 * @property {(epoch: Epoch, arrival: number) => Promise<CheckedEpoch>} check
 * @property {() => boolean} isAwaited whether a response may be on its way
 */

const KEPT_KEYS = 8;

/** How far past its retirement a key's `notAfter` lies. */
const GRACE = 30_000;

/** How long after the last response proofs are still fetched ahead. */
const IDLE_AFTER = 120_000;

const SHORTEST_PAUSE = 500;

/** The proved keys of one run. While it is in use, it fetches each proof before a response needs it. */
export class KeyRing {
  #resources;
  #around;
  /** @type {Cache<ProvedKey>} */
  #keys = new Cache(KEPT_KEYS);
  /** @type {Map<string, Promise<ProvedKey>>} */
  #fetching = new Map();
  /** @type {{ key: ProvedKey, at: number } | undefined} */
  #lastUse;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #refreshing = false;
  #pause = SHORTEST_PAUSE;
  #pausedAt = 0;

  /**
   * @param {Resources} resources
   * @param {Surroundings} surroundings
   */
  constructor(resources, surroundings) {
    this.#resources = resources;
    this.#around = surroundings;
    this.origin = resources.origin;
  }

  /** @param {string} keyId */
  known(keyId) {
    return this.#keys.get(keyId);
  }

  /**
   * Fetches and checks a key proof, but not its age. Those who want the same one share the request.
   *
   * @param {string} keyId
   */
  fetch(keyId) {
    const late = () => `the key proof did not come in time from ${this.#resources.base}`;
    const fetching =
      this.#fetching.get(keyId) ??
      within(this.#around.maxAge, late, (deadline) => this.#download(keyId, deadline)).finally(() =>
        this.#fetching.delete(keyId),
      );
    this.#fetching.set(keyId, fetching);
    return fetching;
  }

  /** @param {ProvedKey} key under which a response has just come */
  used(key) {
    if (key.leaf.alg !== ECDSA_P256) {
      return; // Any other key signs once, and nobody knows which comes next.
    }
    this.#lastUse = { key, at: this.#around.now() };
    this.keepFresh();
  }

  /** Fetches the next proof if it is due, and otherwise sets a timer for then. */
  keepFresh() {
    clearTimeout(this.#timer);
    const now = this.#around.now();
    const lastUse = this.#lastUse;
    if (!lastUse || this.#refreshing || (now - lastUse.at > IDLE_AFTER && !this.#around.isAwaited())) {
      return;
    }
    const paused = Math.min(this.#pause, this.#pausedAt + this.#pause - now); // The clock may have stepped back.
    const wait = Math.max(this.#dueAt(lastUse.key) - now, paused);
    if (wait > 0) {
      this.#timer = inBackground(wait, () => this.keepFresh());
    } else {
      this.#refresh(lastUse.key);
    }
  }

  /**
   * When half of the epoch's life is gone, or at once if no key is known after the one in use.
   *
   * @param {ProvedKey} inUse
   */
  #dueAt(inUse) {
    const newest = this.#byAge().at(-1) ?? inUse;
    return newest.leaf.id === inUse.leaf.id ? -Infinity : newest.epoch.time + this.#around.maxAge / 2;
  }

  /** @param {ProvedKey} inUse */
  async #refresh(inUse) {
    const keys = this.#byAge();
    // A proof lists the key that was asked for, and those after it.
    const current = keys.find((key) => 1000 * key.leaf.notAfter - GRACE > this.#around.now()) ?? keys.at(-1) ?? inUse;
    this.#refreshing = true;
    await this.fetch(current.leaf.id).catch((failure) => {
      // Asking again would not help. The next response under this run finds out for itself.
      if (failure instanceof Rejection || (failure instanceof Outage && [404, 410].includes(failure.status ?? 0))) {
        this.#lastUse = undefined;
      }
    });
    this.#refreshing = false;
    this.#pausedAt = this.#around.now();
    const helped = this.#dueAt(inUse) > this.#pausedAt;
    this.#pause = helped ? SHORTEST_PAUSE : Math.min(2 * this.#pause, this.#around.maxAge / 3);
    this.keepFresh();
  }

  /**
   * @param {string} keyId
   * @param {AbortSignal} deadline
   */
  async #download(keyId, deadline) {
    const body = await this.#resources.get(`keys/${encodeURIComponent(keyId)}`, deadline);
    const arrival = Date.now();
    const proof = readKeyProof(jsonOf(body));
    return this.#admit(proof, keyId, arrival).catch((failure) => {
      throw failure instanceof Rejection ? Object.assign(failure, { epoch: proof.epoch }) : failure;
    });
  }

  /**
   * @param {KeyProof} proof
   * @param {string} keyId
   * @param {number} arrival
   */
  async #admit(proof, keyId, arrival) {
    const epoch = (await this.#around.check(proof.epoch, arrival)).requireSpeaksFor(this.#resources.signedOrigin);
    const wanted = findKey(proof, epoch, keyId);
    const others = proof.keys.slice(0, KEPT_KEYS).flatMap((listed) => proveKey(listed, epoch) ?? []);
    others.forEach((key) => this.#keys.set(key.leaf.id, key));
    return this.#keys.set(keyId, wanted);
  }

  #byAge() {
    return this.#keys.values().sort((one, other) => one.leaf.notAfter - other.leaf.notAfter);
  }
}
