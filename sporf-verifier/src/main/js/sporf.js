export { createSporf, SporfError } from './client/index.js';
export { openFile, verifyReceipt } from './parts/functions.js';

/**
 * @typedef {import('./blocks/attested-file.js').AttestedFile} AttestedFile
 * @typedef {import('./client/index.js').Sporf} Sporf
 * @typedef {import('./client/options.js').Options} SporfOptions
 * @typedef {import('./client/options.js').Init} SporfInit
 * @typedef {import('./client/proof.js').Proof} Proof
 * @typedef {import('./client/servers.js').Server} Server
 * @typedef {import('./sources/tree.js').SourceVerdict} SourceVerdict
 * @typedef {import('./stream/event-source.js').SporfEventSource} SporfEventSource
 * @typedef {import('./stream/event-source.js').SporfEvent} SporfEvent
 * @typedef {import('./verifier/verdict.js').Verdict} Verdict
 */
