import { SporfError } from './error.js';
import { Proof } from './proof.js';
import { unlessAborted } from './waiting.js';

/** @import { Outgoing } from './outgoing.js' */

export const MAX_HELD = 1024;

/**
 * Reads the option `after`.
 *
 * @param {Proof | Iterable<Proof>} after
 */
export function proofsOf(after) {
  const isList = typeof after === 'object' && Symbol.iterator in after;
  const proofs = isList ? [.../** @type {Iterable<unknown>} */ (after)] : [after];
  if (!proofs.every((proof) => proof instanceof Proof)) {
    throw new TypeError("The option after takes a response's .sporf, or a list of them");
  }
  return proofs;
}

/** Holds requests until what they depend on is sealed, and lets them go one at a time, in the order of asking. */
export class HoldQueue {
  /**
   * For each held request, what tells it that its turn has come.
   *
   * @type {Set<() => void>}
   */
  #line = new Set();

  /**
   * @template T
   * @param {Promise<Outgoing>} reading the request, whose place does not depend on how long its body takes to read
   * @param {Proof[]} proofs
   * @param {(outgoing: Outgoing) => Promise<T>} send the next request waits for this, or it could overtake on the way
   */
  async hold(reading, proofs, send) {
    if (this.#line.size >= MAX_HELD) {
      const facts = { sent: false, request: (await reading).handBack() };
      throw new SporfError('unavailable', `The request was not sent: ${MAX_HELD} are held already`, facts);
    }
    const { turn, leave } = this.#join();
    try {
      const outgoing = await reading;
      await unlessAborted(Promise.all([turn, sealed(proofs, outgoing)]), outgoing.signal);
      return await send(outgoing);
    } finally {
      leave();
    }
  }

  #join() {
    let call = () => {};
    /** @type {Promise<void>} */
    const turn = new Promise((resolve) => (call = resolve));
    this.#line.add(call);
    this.#callFirst();
    const leave = () => {
      this.#line.delete(call);
      this.#callFirst();
    };
    return { turn, leave };
  }

  #callFirst() {
    const [first] = this.#line;
    first?.();
  }
}

/**
 * @param {Proof[]} proofs
 * @param {Outgoing} outgoing
 */
async function sealed(proofs, outgoing) {
  try {
    await Promise.all(proofs.map((proof) => proof.sealed));
  } catch (failure) {
    const cause = /** @type {SporfError} */ (failure);
    const kind = cause.kind === 'rejected' ? 'rejected' : 'expired';
    const message = `The request was not sent, since what it depends on will not be sealed. ${cause.message}`;
    throw new SporfError(kind, message, { sent: false, verdict: cause.verdict, request: outgoing.handBack(), cause });
  }
}
