// Starts the solver's thread, wherever this module finds itself.

/**
 * @typedef {object} Thread
 * @property {(message: unknown) => void} post
 * @property {(busy: boolean) => void} hold says whether it keeps Node alive
 * @property {() => void} stop
 */

/** @typedef {{ createScriptURL: (url: string) => string }} ScriptPolicy */

const TRUSTED_TYPES_POLICY = 'sporf';

/** @type {ScriptPolicy | undefined} */
let policy;
/** @type {string | undefined} */
let stub;

/**
 * Throws, or calls `onError`, if there can be no thread here.
 *
 * @param {(message: any) => void} onMessage
 * @param {() => void} onError
 * @returns {Thread}
 */
export function spawn(onMessage, onError) {
  const script = new URL('./worker.js', import.meta.url);
  // Not an import, which a browser or a bundler would try to resolve.
  const threads = Object(globalThis).process?.getBuiltinModule?.('node:worker_threads');
  if (threads && !globalThis.Worker) {
    // Flags such as --input-type are for the main script, and would fail this one.
    const worker = new threads.Worker(script, { execArgv: [] }).on('message', onMessage).on('error', onError);
    return {
      post: (message) => worker.postMessage(message),
      hold: (busy) => (busy ? worker.ref() : worker.unref()),
      stop: () => worker.terminate(),
    };
  }
  const worker = new Worker(trusted(ofOwnOrigin(script)), { type: 'module', name: 'sporf-puzzles' });
  worker.onmessage = ({ data }) => onMessage(data);
  worker.onerror = (event) => {
    event.preventDefault();
    onError();
  };
  return { post: (message) => worker.postMessage(message), hold: () => {}, stop: () => worker.terminate() };
}

/**
 * A worker's script must be of the page's origin, but what that imports need not.
 *
 * @param {URL} script
 */
function ofOwnOrigin(script) {
  if (script.origin === globalThis.origin || !/^https?:$/.test(script.protocol)) {
    return script.href;
  }
  stub ??= URL.createObjectURL(new Blob([`import ${JSON.stringify(script.href)};`], { type: 'text/javascript' }));
  return stub;
}

/**
 * For a page that requires Trusted Types. The policy never leaves this module, and sees only the solver's URL.
 *
 * @param {string} url
 */
function trusted(url) {
  policy ??= Object(globalThis).trustedTypes?.createPolicy(TRUSTED_TYPES_POLICY, { createScriptURL: String });
  return policy?.createScriptURL(url) ?? url;
}
