// The puzzles of one request. A 429 is not signed, so a request that may change something is repeated only once, and
// unchanged: a server refuses that repeat unless it did refuse the first.

import { discard } from '../client/body.js';
import { messageOf, Outage } from '../client/error.js';
import { parseChallenge, solutionOf } from './challenge.js';
import { asksForWork, isSigned } from './rounds.js';

const MOST_OF_A_READ = 3;

/** How the guard refuses a request that has a solution. */
const REFUSALS = [400, 403, 429, 503];

/**
 * Sends a request again with a solution, for as long as the rules allow. What ends that early is an {@link Outage}.
 *
 * @param {Request} request
 * @param {Response} response that asks for work
 * @param {(request: Request) => Promise<Response>} send
 * @param {import('./rounds.js').How} how
 */
export async function solveAndSend(request, response, send, { maxBits, signal = request.signal, body }) {
  const isRead = request.method === 'GET' || request.method === 'HEAD';
  for (let solved = 0; asksForWork(response) || (solved > 0 && isRefusal(request, response)); solved++) {
    discard(response);
    let challenge;
    try {
      challenge = accept(response, solved, isRead ? MOST_OF_A_READ : 1, maxBits);
    } catch (problem) {
      const doubt = isRead ? '' : '. Whether the request was carried out is not known';
      throw new Outage(`${messageOf(problem)}${doubt}`, { status: response.status });
    }
    response = await send(withSolution(request, await solutionOf(challenge, signal), body));
  }
  return response;
}

/**
 * The answer's puzzle, if it is one to solve.
 *
 * @param {Response} response
 * @param {number} solved
 * @param {number} most
 * @param {number} maxBits
 */
function accept(response, solved, most, maxBits) {
  if (!asksForWork(response)) {
    throw new Outage(`the server refused with ${response.status} (not verified) after its puzzle was solved`);
  } else if (solved === most) {
    throw new Outage(`the server set yet another puzzle after ${solved} solved`);
  }
  const challenge = read(String(response.headers.get('Sporf-Puzzle')));
  if (challenge.bits > maxBits) {
    const advice = 'Try later, or raise the option maxPuzzleBits';
    throw new Outage(`the server set a puzzle of ${challenge.bits} bits, above the limit of ${maxBits}. ${advice}`);
  }
  return challenge;
}

/** @param {string} field */
function read(field) {
  try {
    return parseChallenge(field);
  } catch (cause) {
    throw new Outage(`the server set a puzzle that does not parse: ${messageOf(cause)}`);
  }
}

/**
 * A proof is never signed, so its statuses are for its caller to explain, or to wait out.
 *
 * @param {Request} request
 * @param {Response} response
 */
function isRefusal(request, response) {
  return request.headers.has('Sporf-Nonce') && REFUSALS.includes(response.status) && !isSigned(response);
}

/**
 * @param {Request} request
 * @param {string} solution
 * @param {BodyInit} [body]
 */
function withSolution(request, solution, body) {
  const { referrer, referrerPolicy } = request; // Any change would reset these.
  const headers = new Headers(request.headers);
  headers.set('Sporf-Solution', solution);
  return new Request(request, { referrer, referrerPolicy, headers, body });
}
