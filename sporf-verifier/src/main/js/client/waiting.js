import { Unreachable } from './error.js';

/** A longer timer would fire at once. */
const LONGEST_TIMER = 2 ** 31 - 1;

/**
 * Gives a task a deadline, which holds even if the task ignores its signal.
 *
 * @template T
 * @param {number} millis
 * @param {() => string} complaint says what did not come
 * @param {(deadline: AbortSignal) => Promise<T>} task
 * @returns {Promise<T>}
 */
export async function within(millis, complaint, task) {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(new Unreachable(complaint())), Math.min(millis, LONGEST_TIMER));
  try {
    return await unlessAborted(task(deadline.signal), deadline.signal);
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Stops waiting on an abort, and leaves the work to whoever shares it.
 *
 * @template T
 * @param {Promise<T>} work
 * @param {AbortSignal} signal
 * @returns {Promise<T>}
 */
export function unlessAborted(work, signal) {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    signal.addEventListener('abort', abort, { once: true });
    if (signal.aborted) {
      abort();
    }
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/**
 * @param {number} millis
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export function pause(millis, signal) {
  /** @type {ReturnType<typeof setTimeout>} */
  let timer;
  /** @type {Promise<void>} */
  const passed = new Promise((resolve) => {
    timer = setTimeout(resolve, Math.min(millis, LONGEST_TIMER));
  });
  return signal ? unlessAborted(passed, signal).finally(() => clearTimeout(timer)) : passed;
}

/**
 * Sets a timer that does not keep Node alive.
 *
 * @param {number} millis
 * @param {() => void} task
 */
export function inBackground(millis, task) {
  const timer = setTimeout(task, Math.min(millis, LONGEST_TIMER));
  Object(timer).unref?.();
  return timer;
}

/**
 * A task whose callers share one run, and whose runs keep a distance.
 *
 * @template T
 */
export class Paced {
  #task;
  #gap;
  /** @type {Promise<T> | undefined} */
  #running;
  #resting = false;

  /**
   * @param {number} gap milliseconds between the end of a run and the start of the next
   * @param {() => Promise<T>} task
   */
  constructor(gap, task) {
    this.#gap = gap;
    this.#task = task;
  }

  /** Whether a run that was asked for now would have to wait. */
  get resting() {
    return this.#resting;
  }

  run() {
    this.#running ??= this.#afterRest().finally(() => {
      this.#running = undefined;
      this.#resting = true;
      inBackground(this.#gap, () => (this.#resting = false));
    });
    return this.#running;
  }

  async #afterRest() {
    if (this.#resting) {
      await pause(this.#gap);
    }
    return this.#task();
  }
}
