import { parts } from '../parts/parts.js';
import { readEpoch } from '../proof/proofs.js';
import { bothPassed, SourcesOnDemand } from '../sources/on-demand.js';
import { checkResponseFields } from '../verifier/bound-fields.js';
import { checkSeal } from '../verifier/seal.js';
import { checkExchange } from '../verifier/signed-exchange.js';
import { isTimely } from '../verifier/time.js';
import { verified } from '../verifier/verdict.js';
import { Rejection } from '../wire/rejection.js';
import { looksStatic, parseAttestUrl } from './attest-url.js';
import { requireNoOutage } from './checks.js';
import { Clock } from './clock.js';
import { knowing, messageOf, Outage, Unreachable } from './error.js';
import { Policies } from './policies.js';
import { jsonOf, Resources } from './resources.js';
import { SealBatcher } from './seal-batcher.js';
import { signedTarget } from './upstream.js';
import { unlessAborted, within } from './waiting.js';

/**
 * @import { Policy } from '../policy/policy.js'
 * @import { Memory } from '../published/memory.js'
 * @import { CheckedEpoch } from '../verifier/epoch.js'
 * @import { ProvedKey } from '../verifier/key.js'
 * @import { Verdict } from '../verifier/verdict.js'
 * @import { Bytes } from '../wire/bytes.js'
 * @import { Settings } from './options.js'
 * @import { Details } from './proof.js'
 * @import { Trust } from './trust.js'
 */

/**
 * An exchange that has just taken place.
 *
 * @typedef {object} Received
 * @property {Request} request as it was sent
 * @property {Response} response
 * @property {Bytes} body
 * @property {number} arrival of the response's headers, by the device's clock
 * @property {string | null} [subject] whom the caller expects, or null for anyone
 * @property {boolean} [isStream] whether the caller expects the head of an event stream
 */

/**
 * @typedef {object} Signature
 * @property {string} keyId
 * @property {number} created in Unix milliseconds
 * @property {(key: ProvedKey, now: number) => Promise<Bytes>} checkSignature step 5, which gives the leaf's hash
 */

/**
 * @typedef {{ verdict: Verdict, details: Partial<Details>, policy: Policy }} Finding
 * @typedef {Finding & { maxAge: number, seal: () => Promise<Finding> }} Provisional
 * @typedef {{ key: ProvedKey, leaf: Bytes, now: number, status: number }} Signed
 */

/**
 * Where a signature's proofs are, for what origin, and what else its response or stream rests on.
 *
 * @typedef {{ base: string, run: string, leaf: number, origin?: string, sources: Sources }} Where
 * @typedef {Pick<SourcesOnDemand, 'check' | 'seal' | 'places'>} Sources
 */

/** Takes the protocol's steps on-line. A failure is a {@link Rejection}, an {@link Outage} or a policy's error. */
export class Verifier {
  #settings;
  #exempt;
  #clock = new Clock();
  #seals = new SealBatcher();

  /**
   * @param {Settings} settings
   * @param {Memory} [memory] in place of the page's storage
   */
  constructor(settings, memory) {
    this.#settings = settings;
    this.#exempt = new Set([...settings.exemptFields, ...credentialsOfTheBrowser()]);
    this.policies = new Policies(settings, this.#clock, memory);
    if (settings.timeBase !== undefined) {
      this.#clock.follow(new Resources(settings.timeBase, settings.fetchProof), this.policies);
    }
  }

  /**
   * Makes sure that a response could be verified, and has its key proof fetched ahead.
   *
   * @param {Request} request
   * @returns {Promise<() => void>} to be called when the request has ended
   */
  async expect(request) {
    const trust = await unlessAborted(this.policies.current(), request.signal);
    return trust.expect(new URL(request.url).origin);
  }

  /**
   * Lets nothing go to an origin whose newest epoch has failed, until a later look passes. That look carries nothing of
   * the application's, and is judged under the newest policy.
   *
   * @param {string} origin
   */
  async requireAllowed(origin) {
    const { doubts } = this.policies;
    const resources = doubts.of(origin)?.resources;
    if (!resources) {
      return;
    }
    const late = () => `the identity did not come in time from ${resources.base}`;
    try {
      await this.policies.apply(async (trust) => {
        const identity = await within(trust.maxAge, late, (deadline) => resources.get('identity', deadline));
        const epoch = await trust.check(readEpoch(jsonOf(identity).get('epoch')), Date.now(), resources);
        epoch.requireSpeaksFor(resources.signedOrigin);
      });
      const standing = doubts.of(origin);
      if (standing) {
        throw standing.rejection.adding('No later epoch has passed');
      }
    } catch (failure) {
      const why = `the server was rejected, and has not passed since: ${messageOf(failure)}`;
      throw knowing(failure instanceof Outage ? new Unreachable(why) : /** @type {Error} */ (failure), { sent: false });
    }
  }

  /**
   * Verifies a response that is no stream: a signed one, or a static file.
   *
   * @param {Received} received
   * @returns {Promise<Provisional>}
   */
  async verifyWhole(received) {
    requireNoOutage(received.response);
    return looksStatic(received.response) ? (await this.staticBatches()).verify(received) : this.verify(received);
  }

  async staticBatches() {
    return new (await parts.static()).StaticBatches(this.#settings, this.policies, this.#clock);
  }

  /** @param {Received} received */
  async verify(received) {
    const { request, response, arrival } = received;
    const { status } = response;
    const caller = { exempt: this.#exempt, acceptsAnyone: received.subject === null };
    const exchange = { ...exchangeOf(received), caller };
    const signed = await checkExchange(exchange); // Steps 1 to 3.

    const { origin } = exchange.request.target;
    const sources = new SourcesOnDemand(exchange);
    const where = { ...parseAttestUrl(exchange.response.fields.get('x-attest-url'), request.url), origin, sources };
    const proved = await this.prove(signed, where, { arrival, status, mayBeCached: mayBeCached(request, response) });
    const bound = checkResponseFields(exchange.response.fields, caller);
    const fields = Object.fromEntries([...bound, ...signed.coveredFields()]);
    return { ...proved, details: { subject: signed.subject(), fields, ...proved.details }, signed, where };
  }

  /**
   * Steps 4 and 5, of a response or of a stream's block.
   *
   * @param {Signature} signed
   * @param {Where} where
   * @param {{ arrival: number, status: number, mayBeCached?: boolean }} facts
   * @returns {Promise<Provisional & { key: ProvedKey }>}
   */
  async prove(signed, where, { arrival, status, mayBeCached }) {
    const { fetchProof, proofCredentials } = this.#settings;
    const resources = new Resources(where.base, fetchProof, proofCredentials, where.origin);
    const current = await this.policies.current();
    const now = await this.#clock.timeOf(arrival, signed.created, current.maxAge);
    if (now - signed.created > current.maxAge && mayBeCached) {
      throw new Outage(`the response may have come from a cache. ${this.#clock.explain(now, signed.created)}`);
    }
    const passed = await this.policies
      .apply(async (trust) => {
        const key = await trust.key(resources, signed, now); // Step 4.
        const leaf = await signed.checkSignature(key, now); // Step 5.
        return { trust, key, leaf, now, status, sources: await where.sources.check(trust, resources, now) };
      })
      .catch((failure) => {
        const isClock = failure.reason === 'stale' && !isTimely(signed.created, now, current.maxAge);
        throw isClock ? new Rejection('stale', this.#clock.explain(now, signed.created)) : failure;
      });

    return {
      key: passed.key,
      verdict: verified(status, passed.key, undefined, passed.sources),
      details: detailsOf(passed.key.epoch),
      policy: passed.trust.policy,
      maxAge: passed.trust.maxAge,
      seal: this.#sealer(resources, where, passed),
    };
  }

  /**
   * Step 6, for later. It keeps no body in memory.
   *
   * @param {Resources} resources
   * @param {Where} where
   * @param {Signed} signed
   * @returns {() => Promise<Finding>}
   */
  #sealer(resources, where, { key: signer, leaf, now, status }) {
    return () =>
      this.policies.apply(async (trust) => {
        const key = await trust.admit(resources, signer, now);
        const own = this.#fetchSeal(trust, resources, { ...where, key }, now).then((seal) => {
          checkSeal(seal, seal.epoch, key, leaf, resources.signedOrigin);
          return seal.epoch;
        });
        const ofSources = where.sources.seal(trust, resources, now, (...asked) => this.#fetchSeal(trust, ...asked));
        const [epoch, sources] = await bothPassed(own, ofSources);
        return { verdict: verified(status, key, epoch, sources), details: detailsOf(epoch), policy: trust.policy };
      });
  }

  /**
   * @param {Trust} trust
   * @param {Resources} resources
   * @param {{ run: string, leaf: number, key?: ProvedKey }} where
   * @param {number} now
   */
  #fetchSeal(trust, resources, where, now) {
    const run = { resources, id: where.run, timeout: trust.maxAge, held: where.key?.epoch.claimed };
    return trust.fresh('seal', now, async (deadline) => {
      const { seal, arrival } = await this.#seals.fetch(run, where.leaf, deadline);
      // Any path would do. The one under the response's own index spares trying all the others in its batch.
      const own = seal.leaves.filter(({ index }) => index === where.leaf);
      return { leaves: [...own, ...seal.leaves], epoch: await trust.check(seal.epoch, arrival, resources) };
    });
  }
}

/** What a browser adds to a request out of a script's sight. One that does so lets no script set a cookie. */
function credentialsOfTheBrowser() {
  const probe = new Request('https://sporf.invalid/', { headers: { cookie: 'a' } });
  return probe.headers.has('cookie') ? [] : ['authorization', 'cookie'];
}

/** @param {Received} received */
export function exchangeOf({ request, response, body, subject, isStream }) {
  return {
    request: { method: request.method, target: signedTarget(request.url, response.headers), fields: fieldsOf(request) },
    response: { status: response.status, fields: fieldsOf(response), body },
    subject: subject ?? undefined,
    isStream,
  };
}

/** @param {Request | Response} message */
function fieldsOf({ headers }) {
  /** @type {Map<string, string>} */
  const fields = new Map();
  headers.forEach((value, name) => fields.set(name, value));
  return fields;
}

/**
 * Only in report-only mode, whose requests have no nonce.
 *
 * @param {Request} request
 * @param {Response} response
 */
function mayBeCached(request, response) {
  return !request.headers.has('Sporf-Nonce') && !/no-store/i.test(response.headers.get('Cache-Control') ?? '');
}

/** @param {CheckedEpoch} epoch */
export function detailsOf({ web, clock }) {
  const pcrs = [...web.machine.baseline.pcrs.keys()];
  return { timeMachine: clock.machine.name, measurements: { ...web.measurements }, pcrs };
}
