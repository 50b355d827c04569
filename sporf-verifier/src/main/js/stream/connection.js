import { readBody } from '../client/body.js';
import { FROM_A_GATEWAY, looksSigned, requireNoOutage } from '../client/checks.js';
import { Outage } from '../client/error.js';
import { NetworkFailure } from '../client/outcome.js';
import { requireNotBlocked } from '../client/upstream.js';
import { Rejection } from '../wire/rejection.js';
import { cut, Hopeless, Inbox } from './inbox.js';
import { Sequence } from './sequence.js';
import { parseBlock, parseEvent } from './wire.js';

/**
 * @import { Provisional, Received, Verifier } from '../client/verifier.js'
 * @import { EventFields } from './wire.js'
 */

/**
 * A part of a stream that has passed step 5.
 *
 * @typedef {{ provisional: Provisional } & (
 *   { kind: 'head', lost: boolean } | { kind: 'block', event: EventFields } | { kind: 'end' })} Part
 * @typedef {Omit<Received, 'body'>} Answer
 */

const OK = 200;
const WORTH_A_RETRY = [429, ...FROM_A_GATEWAY];

/**
 * Verifies one answer to a request for a stream. It returns only after the end marker, and throws on anything else.
 *
 * @param {Verifier} verifier
 * @param {Answer} answer
 * @param {number} limit on a block, in bytes
 * @returns {AsyncGenerator<Part>}
 */
export async function* readStream(verifier, answer, limit) {
  if (answer.response.status !== OK) {
    throw await refusalOf(verifier, answer, limit);
  }
  const inbox = new Inbox(answer.response, limit);
  const close = () => inbox.close();
  answer.request.signal.addEventListener('abort', close);
  try {
    yield* readParts(verifier, answer, inbox);
  } finally {
    answer.request.signal.removeEventListener('abort', close);
    close();
  }
}

/**
 * @param {Verifier} verifier
 * @param {Answer} answer
 * @param {Inbox} inbox
 * @returns {AsyncGenerator<Part>}
 */
async function* readParts(verifier, answer, inbox) {
  const head = await verifier.verify({ ...answer, body: new Uint8Array(), isStream: true });
  const sequence = new Sequence(head.signed, head.key);
  yield { kind: 'head', lost: sequence.lost, provisional: head };

  for (let before = answer.arrival; ; ) {
    const { bytes, arrival } = await inbox.next(head.maxAge);
    const block = parseBlock(bytes);
    const proved = await verifier
      .prove(sequence.take(block), { ...head.where, leaf: block.leaf }, { arrival, status: OK })
      .catch((failure) => {
        // No timer runs while a device sleeps or a tab is frozen, so the silence shows only now.
        const overslept = failure instanceof Rejection && failure.reason === 'stale' && arrival - before > head.maxAge;
        throw overslept ? cut('nothing was read for too long, as when a device sleeps') : failure;
      });
    const provisional = { ...proved, details: { ...head.details, ...proved.details } };
    if (block.isEnd) {
      yield { kind: 'end', provisional };
      return;
    }
    yield { kind: 'block', event: parseEvent(block.content), provisional };
    before = arrival;
  }
}

/**
 * Any other status is an ordinary response, and is verified as one.
 *
 * @param {Verifier} verifier
 * @param {Answer} answer
 * @param {number} limit
 */
async function refusalOf(verifier, answer, limit) {
  const { response } = answer;
  await requireNotBlocked(answer.request, response, () => readRefusal(answer, limit));
  requireNoOutage(response);
  const body = looksSigned(response) ? await readRefusal(answer, limit) : new Uint8Array();
  await verifier.verify({ ...answer, body });
  const message = `the server answered ${response.status} in place of a stream`;
  return WORTH_A_RETRY.includes(response.status) ? new Outage(message) : new Hopeless(message);
}

/**
 * @param {Answer} answer
 * @param {number} limit
 */
function readRefusal({ request, response }, limit) {
  return readBody(response, limit, "the response's body", request.signal).catch((failure) => {
    throw failure instanceof Outage ? failure : new NetworkFailure(failure);
  });
}
