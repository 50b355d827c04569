import { Unreachable } from '../../js/client/error.js';
import { begin, end, pursueSeal } from '../../js/client/outcome.js';

/**
 * @import { Proof } from '../../js/client/proof.js'
 * @import { Provisional } from '../../js/client/verifier.js'
 * @import { Exchange } from '../../js/http/exchange.js'
 * @import { Verdict } from '../../js/verifier/verdict.js'
 * @import { Proofs } from './evidence.js'
 * @import { Departure } from './gate.js'
 * @import { SignedHead } from './head.js'
 * @import { Page } from './page.js'
 * @import { Draft } from './receipt.js'
 */

/** What a page cannot do without. Where one fails, the whole page gives way to one that says why. */
const VITAL_TYPES = ['main_frame', 'sub_frame', 'script', 'stylesheet', 'xslt'];

/** One response as the user is told of it. A failure is final. */
export class Entry {
  #page;
  #request;
  #isComplete = false;
  #isCut = false;
  /** @type {Proof | undefined} */
  #proof;
  /** @type {Verdict | undefined} */
  #failure;
  /** @type {Exchange | undefined} */
  #exchange;
  /** @type {Proofs} */
  #proofs = {};
  /** Of the signed policy that it was sealed under. @type {object | undefined} */
  #envelope;
  /** Kept for a receipt, while the page has room. @type {Uint8Array<ArrayBuffer> | undefined} */
  body;
  /** Whether it failed because the server is away. */
  isUnreachable = false;
  id = crypto.randomUUID();

  /**
   * @param {Page} page
   * @param {Departure} request
   */
  constructor(page, { method, url, type }) {
    this.#page = page;
    this.#request = { method, url, type };
    this.isVital = VITAL_TYPES.includes(type);
  }

  /** Nothing while its body is still to be checked. */
  get verdict() {
    return this.#failure ?? (this.#isComplete ? this.#proof?.verdict : undefined);
  }

  /** @param {Exchange} exchange */
  arrive(exchange) {
    this.#exchange = exchange;
    this.#page.add(this);
  }

  /** @param {SignedHead} head */
  passHead({ provisional, signed, where }) {
    const { evidence } = this.#page.site;
    const { places } = where.sources;
    const sources = places.map(({ base, id }) => ({ base, keyProof: evidence.keyProof(base, id) }));
    this.#proofs = { base: where.base, keyProof: evidence.keyProof(where.base, signed.keyId) };
    this.#page.subject = provisional.details.subject;
    const seal = async () => {
      const sealed = await provisional.seal();
      if (sealed.policy !== provisional.policy) {
        this.#proofs.keyProof = evidence.keyProof(where.base, signed.keyId); // The new policy has had it fetched again.
      }
      this.#proofs.seal = evidence.seal(where);
      this.#proofs.sources = sources.map((proofs, i) => ({ ...proofs, seal: evidence.seal(places[i]) }));
      this.#envelope = sealed.policy.envelope;
      return sealed;
    };
    this.pursue({ ...provisional, seal });
  }

  /** @param {Provisional} sealed */
  passFile(sealed) {
    this.#proofs = this.#page.site.evidence.staticProof(new URL(this.#request.url).pathname);
    this.#envelope = sealed.policy.envelope;
    this.pursue(sealed);
  }

  /**
   * Follows the response, or a stream's newest block, to its seal.
   *
   * @param {Provisional} provisional
   */
  pursue(provisional) {
    const progress = begin(this.#request, (verdict, proof) =>
      proof.error ? this.#loseSeal(verdict) : this.#page.changed(),
    );
    this.#proof = progress.proof;
    this.#page.site.awaitSeal(progress.proof);
    pursueSeal(progress, provisional);
    return progress.proof;
  }

  /** @param {Uint8Array<ArrayBuffer>} [body] */
  complete(body) {
    this.#isComplete = true;
    this.body = body;
    this.#page.changed();
  }

  cut() {
    this.#isCut = true;
  }

  withdraw() {
    this.#page.remove(this);
  }

  /** @param {unknown} failure */
  async fail(failure) {
    const { verdict } = end(begin(this.#request), failure, { sent: true });
    this.isUnreachable = failure instanceof Unreachable;
    if (this.#request.type === 'image' && new URL(this.#request.url).pathname === '/favicon.ico') {
      this.withdraw(); // Firefox asks for it unbidden, and most sites have none to attest.
    } else {
      await this.#settle(/** @type {Verdict} */ (verdict));
    }
  }

  /** @returns {Draft | undefined} */
  receipt() {
    if (this.verdict?.verdict !== 'sealed' || !this.#exchange || !this.body) {
      return undefined;
    }
    const { url } = this.#request;
    return { url, exchange: this.#exchange, body: this.body, proofs: this.#proofs, envelope: this.#envelope };
  }

  summary() {
    return {
      ...this.#request,
      id: this.id,
      verdict: this.verdict,
      isCut: this.#isCut,
      subject: this.#proof?.details.subject,
      hasReceipt: this.receipt() !== undefined,
    };
  }

  /** @param {Verdict} verdict */
  #loseSeal(verdict) {
    this.#page.lostSeal ??= verdict;
    this.isVital = verdict.verdict === 'rejected'; // The page has used it.
    this.#settle(verdict);
  }

  /** @param {Verdict} verdict */
  #settle(verdict) {
    this.#failure ??= verdict;
    this.#page.add(this);
    return this.#page.fail(this, verdict);
  }
}
