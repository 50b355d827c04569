// Starts the solver's thread, wherever this module finds itself.

import { trustedUrl } from '../parts/trusted-url.js';

/**
 * @typedef {object} Thread
 * @property {(message: unknown) => void} post
 * @property {(busy: boolean) => void} hold says whether it keeps Node alive
 * @property {() => void} stop
 */

// The build puts a blob of the worker's text here, since nothing can pin what a worker's URL serves.
const SCRIPT = new URL('./worker.js', import.meta.url);

/**
 * Throws, or calls `onError`, if there can be no thread here.
 *
 * @param {(message: any) => void} onMessage
 * @param {() => void} onError
 * @returns {Thread}
 */
export function spawn(onMessage, onError) {
  // Not an import, which a browser or a bundler would try to resolve.
  const threads = Object(globalThis).process?.getBuiltinModule?.('node:worker_threads');
  if (threads && !globalThis.Worker) {
    // Flags such as --input-type are for the main script, and would fail this one.
    const worker = new threads.Worker(SCRIPT, { execArgv: [] }).on('message', onMessage).on('error', onError);
    return {
      post: (message) => worker.postMessage(message),
      hold: (busy) => (busy ? worker.ref() : worker.unref()),
      stop: () => worker.terminate(),
    };
  }
  const worker = new Worker(trustedUrl(String(SCRIPT)), { type: 'module', name: 'sporf-puzzles' });
  worker.onmessage = ({ data }) => onMessage(data);
  worker.onerror = (event) => {
    event.preventDefault();
    onError();
  };
  return { post: (message) => worker.postMessage(message), hold: () => {}, stop: () => worker.terminate() };
}
