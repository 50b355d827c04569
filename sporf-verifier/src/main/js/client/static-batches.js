import { readStaticProof, StaticFile } from '../verifier/static-file.js';
import { malformed, within } from '../wire/rejection.js';
import { ownOrigin, resolve, STATIC } from './attest-url.js';
import { jsonOf, Resources } from './resources.js';
import { detailsOf, exchangeOf } from './verifier.js';

/**
 * @import { StaticProof } from '../proof/proofs.js'
 * @import { CheckedEpoch } from '../verifier/epoch.js'
 * @import { Clock } from './clock.js'
 * @import { Settings } from './options.js'
 * @import { Policies } from './policies.js'
 * @import { Provisional, Received } from './verifier.js'
 */

/**
 * @typedef {{ proof: StaticProof, epoch: CheckedEpoch, now: number, maxAge: number }} Fetched
 * @typedef {{ base: string, parameters: string[], arrival: number, fetched?: Promise<Fetched> }} Batch
 */

const MAX_PATHS = 128;

/** Servers and proxies commonly take 8 KB for a request's line and fields together. */
const MAX_QUERY_LENGTH = 6000;

/** Lets the static files that are asked for in one turn share their requests for a proof. It serves that turn only. */
export class StaticBatches {
  #settings;
  #policies;
  #clock;
  /** @type {Batch[]} */
  #batches = [];

  /**
   * @param {Settings} settings
   * @param {Policies} policies
   * @param {Clock} clock
   */
  constructor(settings, policies, clock) {
    this.#settings = settings;
    this.#policies = policies;
    this.#clock = clock;
  }

  /**
   * @param {Received} received
   * @returns {Promise<Provisional>} which is sealed already
   */
  async verify(received) {
    const exchange = exchangeOf(received);
    const file = new StaticFile(exchange);
    const base = staticBaseOf(exchange.response.fields.get('x-attest-url'), received.request.url);
    const { proof, epoch, now, maxAge } = await this.#proofOf(base, file.path, received.arrival);
    const verdict = await file.prove(proof, epoch, now);
    const sealed = { verdict, details: { fields: file.coveredFields(), ...detailsOf(epoch) }, policy: epoch.policy };
    return { ...sealed, maxAge, seal: async () => sealed };
  }

  /**
   * A proof with its epoch checked. The files of a batch count as having come with its last.
   *
   * @param {string} base the URL that ends in `/sporf/v1/`
   * @param {string} path decoded
   * @param {number} arrival by the device's clock
   */
  #proofOf(base, path, arrival) {
    const parameter = `path=${path.split('/').map(encodeURIComponent).join('/').replaceAll("'", '%27')}`;
    let batch = this.#batches.find((open) => open.base === base && hasRoom(open, parameter));
    if (!batch) {
      batch = { base, parameters: [], arrival };
      this.#batches.push(batch);
    }
    batch.parameters.push(parameter);
    batch.arrival = Math.max(batch.arrival, arrival);
    return (batch.fetched ??= this.#fetch(batch));
  }

  /** @param {Batch} batch */
  async #fetch(batch) {
    await this.#policies.current(); // By now, the batch is whole.
    const resources = new Resources(batch.base, this.#settings.fetchProof, this.#settings.proofCredentials);
    const resource = `static?${batch.parameters.join('&')}`;
    return this.#policies.apply(async (trust) => {
      // No time comes with the file, so it is the proof's that may prompt a look at the time server.
      const now = () => this.#clock.corrected(batch.arrival);
      const { proof, epoch } = await trust.fresh('static proof', now, async (deadline) => {
        const proof = readStaticProof(jsonOf(await resources.get(resource, deadline)));
        const arrival = Date.now();
        await this.#clock.timeOf(arrival, proof.epoch.time.unixMillis, trust.maxAge);
        return { proof, epoch: await trust.check(proof.epoch, arrival, resources) };
      });
      return { proof, epoch, now: now(), maxAge: trust.maxAge };
    });
  }
}

/**
 * @param {Batch} batch
 * @param {string} parameter
 */
function hasRoom({ parameters }, parameter) {
  return parameters.length < MAX_PATHS && [...parameters, parameter].join('&').length <= MAX_QUERY_LENGTH;
}

/**
 * Where a static file's proof is. The field's query is not read, since the path to ask for is the request's own.
 *
 * @param {string | undefined} field
 * @param {string} requestUrl
 */
function staticBaseOf(field, requestUrl) {
  return within('X-Attest-URL', () => {
    const url = resolve(field, requestUrl);
    if (!url.pathname.endsWith(STATIC)) {
      throw malformed(`expected a URL whose path ends in ${STATIC}`);
    }
    return ownOrigin(url, requestUrl) + url.pathname.slice(0, -'static'.length);
  });
}
