import { messageOf, Outage } from '../client/error.js';
import { inBackground, Paced, within } from '../client/waiting.js';
import { PolicyError } from '../policy/policy.js';
import { toInstant } from '../wire/text.js';
import { PAGE_MEMORY } from './memory.js';
import { readPin } from './publishers.js';
import { openPolicy } from './signed-policy.js';
import { readSource } from './source.js';

/**
 * @import { Clock } from '../client/clock.js'
 * @import { Settings } from '../client/options.js'
 * @import { Memory } from './memory.js'
 * @import { Publishers } from './publishers.js'
 * @import { SignedPolicy } from './signed-policy.js'
 */

const FETCH_GAP = 2000;
const SHORTEST_PAUSE = 2500;
const PAUSE_AFTER_FAILURE = 10_000;
const LONGEST_PAUSE = 50_000;

/** How long after its last use a client still fetches ahead. */
const IDLE_AFTER = 300_000;

/** A client that has not asked for this long was idle or asleep, and gives the host `PATIENCE` to answer. */
const OVERDUE = 60_000;
const PATIENCE = 5000;

/** Holds the newest policy that the publishers have signed, and keeps asking for a newer one. */
export class Follower {
  #settings;
  #clock;
  #memory;
  /** @type {Promise<Publishers> | undefined} */
  #pin;
  #fetches = new Paced(FETCH_GAP, () => this.#fetch());
  #isFetching = false;
  #askedAt = -Infinity;
  #usedAt = -Infinity;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {Promise<void> | undefined} */
  #catchingUp;
  /** @type {Promise<void> | undefined} */
  #recalling;
  /**
   * The texts that were last taken from the host and the memory, which need no second check.
   *
   * @type {{ published?: string, remembered?: string }}
   */
  #seen = {};
  /** Even if it has expired. @type {SignedPolicy | undefined} */
  held;
  /** Why the last fetch was of no use. @type {string | undefined} */
  problem;

  /**
   * @param {Settings} settings
   * @param {Clock} clock
   * @param {Memory} [memory]
   */
  constructor(settings, clock, memory = PAGE_MEMORY) {
    this.#settings = settings;
    this.#clock = clock;
    this.#memory = memory;
  }

  /**
   * The policy in force. Without one, it fails with a {@link PolicyError}.
   *
   * @param {boolean} [evenExpired] for checking the time, without which its expiry cannot be told
   */
  async current(evenExpired) {
    await this.start();
    this.#usedAt = Date.now();
    const isUsable = () => this.held && (evenExpired || this.#lifeLeft() > 0);
    if (!isUsable()) {
      await this.#fetches.run();
    } else if (since(this.#askedAt) > OVERDUE) {
      await (this.#catchingUp ??= within(PATIENCE, String, () => this.#fetches.run()).catch(() => {}));
    }
    if (this.held && !isUsable()) {
      await this.#clock.check();
    }
    if (!this.held || !isUsable()) {
      throw new PolicyError([this.expiry(), this.problem, this.held && this.#clock.failure].filter(Boolean).join('. '));
    }
    return this.held.policy;
  }

  /** Reads the pin and, until a policy is held, what is remembered under it. */
  async start() {
    const pin = await (this.#pin ??= readPin(this.#settings));
    if (!this.held) {
      await (this.#recalling ??= this.#recall(pin).finally(() => (this.#recalling = undefined)));
    }
    return pin;
  }

  /** Waits for a fetch that starts after this call, since one that is under way may predate what the caller met. */
  async refresh() {
    if (this.#isFetching) {
      await this.#fetches.run();
    }
    await this.#fetches.run();
  }

  /** Fetches no more until it is used again. */
  rest() {
    this.#usedAt = -Infinity;
  }

  /** Says that the held policy has expired, if it has. */
  expiry() {
    if (!this.held || this.#lifeLeft() > 0) {
      return undefined;
    }
    const [end, now] = [this.held.expires, this.#clock.now()].map(toInstant);
    return `policy-expired: policy ${this.held.sequence} expired at ${end}, and by this device it is ${now}`;
  }

  #lifeLeft() {
    return (this.held?.expires ?? 0) - this.#clock.now();
  }

  async #fetch() {
    const began = Date.now();
    this.#isFetching = true;
    clearTimeout(this.#timer);
    try {
      const pin = await this.start();
      await this.#take(await readSource(this.#settings.policy, this.#settings.fetch), pin);
      this.problem = undefined;
    } catch (failure) {
      if (this.problem !== messageOf(failure)) {
        this.problem = messageOf(failure);
        console.warn(`sporf: no newer policy was taken. ${this.problem}`);
      }
    }
    this.#isFetching = false;
    this.#askedAt = began;
    this.#catchingUp = undefined;
    this.#fetchAhead();
  }

  #fetchAhead() {
    const left = this.#lifeLeft();
    const usual = this.problem || left <= 0 ? PAUSE_AFTER_FAILURE : LONGEST_PAUSE;
    const wait = left > 0 ? Math.max(SHORTEST_PAUSE, Math.min(usual, left / 2)) : usual;
    this.#timer = inBackground(wait, () => {
      if (since(this.#usedAt) < IDLE_AFTER) {
        this.#fetches.run();
      } else {
        this.#askedAt = -Infinity;
      }
    });
  }

  /**
   * @param {string} text
   * @param {Publishers} pin
   */
  async #take(text, pin) {
    const before = this.held;
    await this.#recall(pin); // Another tab may know more.
    try {
      if (text !== this.#seen.published || this.held !== before) {
        this.#seen.published = undefined;
        await this.#offer(text, pin);
        this.#seen.published = text;
      }
    } finally {
      await this.#store(pin);
    }
  }

  /**
   * Also when the host has nothing new, since what is stored may be damaged, or a slower tab's older policy.
   *
   * @param {Publishers} pin
   */
  async #store(pin) {
    const envelope = this.held && JSON.stringify(this.held.envelope);
    if (envelope && envelope !== this.#seen.remembered) {
      await this.#memory.write(nameOf(pin), envelope).catch((cause) => {
        throw new Error(`it is in force, but could not be stored: ${messageOf(cause)}`, { cause });
      });
      this.#seen.remembered = envelope;
    }
  }

  /**
   * @param {string} text
   * @param {Publishers} pin
   */
  async #offer(text, pin) {
    const offered = await openPolicy(text, pin);
    if (!this.held || offered.supersedes(this.held)) {
      this.held = offered;
    }
  }

  /** @param {Publishers} pin */
  async #recall(pin) {
    try {
      const text = await this.#memory.read(nameOf(pin));
      if (text !== undefined && text !== null && text !== this.#seen.remembered) {
        this.#seen.remembered = text;
        await this.#offer(text, pin);
      }
    } catch (failure) {
      if (failure instanceof Outage) {
        this.#seen.remembered = undefined;
        // Or a server could let an old policy back in, by withholding a part that the stored one needs.
        throw new PolicyError(`the stored one cannot be read: ${failure.message}`);
      } else if (!this.held && this.#memory.remedy) {
        this.#seen.remembered = undefined;
        // To go on without it would let an old policy back in.
        throw new PolicyError(`the stored one is damaged or cannot be read (${messageOf(failure)}). ${this.#memory.remedy}`);
      }
      console.warn(`sporf: the stored policy was not taken. ${messageOf(failure)}`);
    }
  }
}

/** @param {Publishers} pin */
function nameOf(pin) {
  return `sporf-policy-${pin.id}`;
}

/**
 * A clock that is set back counts as time gone by.
 *
 * @param {number} time by the device's clock
 */
function since(time) {
  return Math.abs(Date.now() - time);
}
