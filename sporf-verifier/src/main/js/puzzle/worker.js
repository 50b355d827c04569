// The solver's thread, in a browser or under Node. It answers each batch of trials, in order.

import { search } from './search.js';

const scope = Object(globalThis);
const port = scope.process?.getBuiltinModule?.('node:worker_threads').parentPort ?? scope;

port.onmessage = (/** @type {MessageEvent} */ { data }) => port.postMessage({ found: search(data) });
