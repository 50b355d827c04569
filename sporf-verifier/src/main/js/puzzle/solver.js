// Searches in batches, so that puzzles take turns and an abort only has to stop asking for more.

import { inBackground, unlessAborted } from '../client/waiting.js';
import { pause, shouldPause } from '../measurement/pause.js';
import { search } from './search.js';
import { spawn } from './spawn.js';

/**
 * @import { Batch, Task } from './search.js'
 * @import { Thread } from './spawn.js'
 */

const TRIALS_OF_THREAD = 1 << 15;
const TRIALS_OF_PAGE = 1 << 10;
const IDLE_MILLIS = 60_000;

/** After a failure, which may be only a script that a busy server did not send. */
const RESPAWN_MILLIS = 60_000;

/** One thread for all clients, which starts when it is first needed and ends when it has long been idle. */
class Helper {
  /** @type {Thread | undefined} */
  #thread;
  /** @type {((answer?: { found?: number }) => void)[]} */
  #waiting = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #idle;
  #broken = false;

  /**
   * @param {Batch} batch
   * @returns {Promise<{ found?: number } | undefined>} nothing if there can be no thread
   */
  async search(batch) {
    if (this.#broken) {
      return undefined;
    }
    clearTimeout(this.#idle);
    return new Promise((resolve) => {
      this.#waiting.push(resolve);
      try {
        this.#thread ??= spawn(this.#answered, this.#failed);
        this.#thread.hold(true);
        this.#thread.post(batch);
      } catch {
        this.#failed();
      }
    });
  }

  /** @param {{ found?: number }} answer */
  #answered = (answer) => {
    this.#waiting.shift()?.(answer);
    if (this.#waiting.length === 0) {
      this.#thread?.hold(false);
      this.#idle = inBackground(IDLE_MILLIS, this.#stop);
    }
  };

  #failed = () => {
    this.#stop();
    this.#broken = true;
    inBackground(RESPAWN_MILLIS, () => (this.#broken = false));
    this.#waiting.splice(0).forEach((resolve) => resolve());
  };

  #stop = () => {
    this.#thread?.stop();
    this.#thread = undefined;
  };
}

const helper = new Helper();

/**
 * The first trial that solves the task. Where no worker may start, the page's own thread searches, in short slices.
 *
 * @param {Task} task
 * @param {AbortSignal} signal
 */
export async function solve(task, signal) {
  for (let from = 0; ; ) {
    signal.throwIfAborted();
    const answer = await unlessAborted(helper.search({ ...task, from, count: TRIALS_OF_THREAD }), signal);
    const found = answer ? answer.found : await searchHere({ ...task, from, count: TRIALS_OF_PAGE });
    if (found !== undefined) {
      return found;
    }
    from += answer ? TRIALS_OF_THREAD : TRIALS_OF_PAGE;
  }
}

/** @param {Batch} batch */
async function searchHere(batch) {
  while (shouldPause()) {
    await pause();
  }
  return search(batch);
}
