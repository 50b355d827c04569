import { discard } from '../client/body.js';
import { unlessAborted } from '../client/waiting.js';
import { parts } from '../parts/parts.js';

/** @typedef {{ maxBits: number, signal?: AbortSignal, body?: BodyInit }} How with the request's body, to send it again */

export const MAX_BITS = 32;

/**
 * Sends a request, and answers the puzzles that it meets.
 *
 * @param {Request} request
 * @param {(request: Request) => Promise<Response>} send
 * @param {How} how
 */
export async function sendSolving(request, send, how) {
  const response = await send(request);
  if (!asksForWork(response)) {
    return response;
  }
  discard(response);
  const { solveAndSend } = await unlessAborted(parts.puzzles(), how.signal ?? request.signal);
  return solveAndSend(request, response, send, how);
}

/** @param {Response} response */
export function asksForWork(response) {
  return response.status === 429 && response.headers.has('Sporf-Puzzle') && !isSigned(response);
}

/**
 * Then the application has seen the request.
 *
 * @param {Response} response
 */
export function isSigned(response) {
  return response.headers.has('Signature-Input');
}
