import { Outage } from './error.js';
import { unlessAborted } from './waiting.js';

/**
 * Reads a whole body, and stops as soon as it is too large.
 *
 * @param {Request | Response} message
 * @param {number} limit in bytes
 * @param {string} name what to call the body in an error
 * @param {AbortSignal} signal
 * @returns {Promise<Uint8Array<ArrayBuffer>>}
 */
export async function readBody(message, limit, name, signal) {
  // Firefox has no Request.body.
  const stream = message.body === undefined ? (await message.blob()).stream() : message.body;
  if (stream === null) {
    return new Uint8Array();
  }
  const reader = stream.getReader();
  try {
    return await unlessAborted(readAll(reader, limit, name), signal);
  } catch (failure) {
    reader.cancel(failure).catch(() => {});
    throw failure;
  }
}

/**
 * Frees the connection of a response that nobody will read.
 *
 * @param {Response} response
 */
export function discard(response) {
  response.body?.cancel().catch(() => {});
}

/**
 * @param {ReadableStreamDefaultReader<Uint8Array>} reader
 * @param {number} limit
 * @param {string} name
 */
async function readAll(reader, limit, name) {
  const chunks = [];
  let length = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    if (!ArrayBuffer.isView(next.value)) {
      throw new TypeError(`${name} has a chunk that is not bytes`);
    }
    length += next.value.length;
    if (length > limit) {
      throw new Outage(`${name} is larger than ${limit} bytes`);
    }
    chunks.push(new Uint8Array(next.value)); // A stream's source may fill the same buffer again.
  }
  const bytes = new Uint8Array(length);
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}
