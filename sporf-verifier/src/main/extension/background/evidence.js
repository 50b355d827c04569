import { readBody } from '../../js/client/body.js';
import { Cache } from '../../js/client/cache.js';
import { split } from '../../js/proof/dense-seal.js';
import { pathsOf } from '../../js/proof/merkle.js';
import { percentDecode, toHex } from '../../js/wire/text.js';

/**
 * What a receipt needs beside its exchange and its logs. The proofs are JSON text, and `base` is where they came from.
 *
 * @typedef {{ base?: string, keyProof?: string, seal?: string, staticProof?: string }} ServerProofs
 * @typedef {ServerProofs & { sources?: ServerProofs[] }} Proofs
 */

/** Each is taken as soon as its response has passed, so only a few batches need to be here. */
const KEPT = 1024;
const MAX_PROOF_BYTES = 2 << 20;
const RESOURCE = /^(.*\/sporf\/v1\/(?:sources\/[\w-]+\/)*)(keys|seals|static)(?:\/(.*))?$/;

/** Keeps the proofs that the verifier fetches, which the server forgets within minutes. */
export class Evidence {
  /** @type {Cache<string>} */
  #keyProofs = new Cache(KEPT);
  /** @type {Cache<string>} */
  #seals = new Cache(KEPT);
  /** @type {Cache<Proofs>} */
  #staticProofs = new Cache(KEPT);

  /** @type {typeof fetch} */
  fetch = async (input, init) => {
    const request = new Request(input, init);
    const url = new URL(request.url);
    const [, base, kind, id] = RESOURCE.exec(url.origin + url.pathname) ?? [];
    // A receipt needs the whole epoch.
    const response = await fetch(kind === 'seals' ? new Request(url.href.replace(/&have=\w+/, '&have='), request) : request);
    if (!kind || response.status !== 200) {
      return response;
    }
    const body = await readBody(response, MAX_PROOF_BYTES, 'its answer', request.signal);
    const leaves = url.searchParams.getAll('leaf');
    const text = kind === 'seals' ? asInReceipt(body, leaves.map(Number)) : new TextDecoder().decode(body);
    if (kind === 'keys') {
      listedKeys(text).forEach((keyId) => this.#keyProofs.set(base + keyId, text));
    }
    leaves.forEach((leaf) => this.#seals.set(`${base}${id} ${leaf}`, text));
    url.searchParams.getAll('path').forEach((path) => this.#staticProofs.set(path, { base, staticProof: text }));
    return new Response(body, response);
  };

  /**
   * @param {string} base
   * @param {string} keyId
   */
  keyProof(base, keyId) {
    return this.#keyProofs.get(base + keyId);
  }

  /** @param {{ base: string, run: string, leaf: number }} where */
  seal({ base, run, leaf }) {
    return this.#seals.get(`${base}${run} ${leaf}`);
  }

  /** @param {string} path as it went on the wire */
  staticProof(path) {
    return this.#staticProofs.get(percentDecode(path)) ?? {};
  }
}

/**
 * @param {Uint8Array<ArrayBuffer>} seal in either form, not yet checked
 * @param {number[]} leaves
 */
function asInReceipt(seal, leaves) {
  try {
    const { text, hashes } = split(seal);
    if (!hashes) {
      return text;
    }
    const epoch = JSON.parse(text);
    const paths = pathsOf(epoch.size, leaves, hashes);
    return JSON.stringify({ epoch, leaves: paths.map(({ index, path }) => ({ index, path: path.map(toHex) })) });
  } catch {
    return 'null'; // The verifier will say what is wrong.
  }
}

/**
 * @param {string} keyProof not yet checked
 * @returns {string[]}
 */
function listedKeys(keyProof) {
  try {
    return Array.from(JSON.parse(keyProof).keys, ({ id }) => id);
  } catch {
    return []; // The verifier will say what is wrong.
  }
}
