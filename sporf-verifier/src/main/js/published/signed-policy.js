import { Envelope } from '../envelope/envelope.js';
import { readPolicy } from '../policy/policy.js';
import { refuseUnknownFields } from '../policy/spelling.js';
import { equal } from '../wire/bytes.js';
import { readDocument } from '../wire/json.js';
import { malformed, Rejection } from '../wire/rejection.js';
import { Publishers } from './publishers.js';

/**
 * @import { EnvelopeKey } from '../envelope/envelope.js'
 * @import { Policy } from '../policy/policy.js'
 * @import { JsonValue } from '../wire/json-value.js'
 * @typedef {{ sequence: number, from: Publishers, to: Publishers }} Handover
 */

export const MAX_ENVELOPE_BYTES = 32 << 20;

const POLICY = 'application/vnd.sporf.policy+json';
const HANDOVER = 'application/vnd.sporf.handover+json';
const MAX_HANDOVERS = 32;

/**
 * Verifies a signed policy under a pin, through its handovers. It may have expired. A refusal is a {@link Rejection}.
 *
 * @param {string | JsonValue} document
 * @param {Publishers} pin
 */
export async function openPolicy(document, pin) {
  if (typeof document === 'string' && document.length > MAX_ENVELOPE_BYTES) {
    throw malformed(`the signed policy is larger than ${MAX_ENVELOPE_BYTES >> 20} MB`);
  }
  const json = typeof document === 'string' ? readDocument(document) : document;
  if (!json.find('payloadType') && json.find('baselines')) {
    throw malformed('this policy is not signed; policy sign makes its envelope');
  }
  const envelope = new Envelope(json, POLICY);
  const offered = json.find('handovers')?.items().map((item) => new Envelope(item, HANDOVER)) ?? [];
  const handovers = await follow(offered, pin);
  const { to: publishers, sequence: first } = handovers.at(-1) ?? { to: pin, sequence: 0 };
  const signers = await envelope.signers(publishers.keys);
  if (signers.length < publishers.threshold) {
    throw new Rejection('wrong-publisher', `the policy must be signed by ${publishers}, but is by ${signers.length}`);
  }
  const payload = envelope.content();
  refuseUnknownFields(payload, ['sequence', 'issued', 'expires', 'policy']);
  const [sequence, , expires] = ['sequence', 'issued', 'expires'].map((name) => payload.get(name).number());
  if (sequence < first) {
    throw new Rejection('wrong-publisher', `the policy has sequence ${sequence}, but its keys took over only at ${first}`);
  }
  const kept = { ...envelope.toJSON(), handovers: offered.length > 0 ? offered : undefined };
  const policy = { ...(await readPolicy(payload.get('policy'))), sequence, envelope: kept };
  return new SignedPolicy({ envelope, handovers, publishers, signers }, policy, 1000 * expires);
}

/**
 * One that does not start from the publishers so far is passed over, since a pin may be younger than it.
 *
 * @param {Envelope[]} offered
 * @param {Publishers} pin
 */
async function follow(offered, pin) {
  if (offered.length > MAX_HANDOVERS) {
    throw malformed(`a signed policy has at most ${MAX_HANDOVERS} handovers`);
  }
  /** @type {Handover[]} */
  const followed = [];
  for (const envelope of offered) {
    const last = followed.at(-1);
    const current = last?.to ?? pin;
    const handover = (await current.haveSigned(envelope)) && (await readHandover(envelope.content()));
    if (!handover || handover.from.id !== current.id) {
      continue;
    } else if (!(await handover.to.haveSigned(envelope))) {
      throw new Rejection('wrong-publisher', `the handover to ${handover.to} is not signed by them`);
    } else if (last && handover.sequence <= last.sequence) {
      throw malformed("the handovers' sequences do not rise");
    }
    followed.push(handover);
  }
  return followed;
}

/** @param {JsonValue} json */
async function readHandover(json) {
  refuseUnknownFields(json, ['sequence', 'from', 'to']);
  const sequence = json.get('sequence').number();
  return { sequence, from: await Publishers.read(json.get('from')), to: await Publishers.read(json.get('to')) };
}

/** A policy that has verified under a pin. */
export class SignedPolicy {
  /**
   * @param {{ envelope: Envelope, handovers: Handover[], publishers: Publishers, signers: EnvelopeKey[] }} signed
   * @param {Policy & { sequence: number, envelope: object }} policy
   * @param {number} expires in Unix milliseconds
   */
  constructor(signed, policy, expires) {
    this.signed = signed;
    this.policy = policy;
    this.sequence = policy.sequence;
    this.expires = expires;
    /** What to keep, for a receipt or across a restart. */
    this.envelope = policy.envelope;
  }

  /** @param {number} now in Unix milliseconds */
  hasExpired(now) {
    return now >= this.expires;
  }

  /**
   * Whether this takes the place of one that is held under the same pin. Neither's expiry matters.
   *
   * @param {SignedPolicy} held
   * @returns {boolean} false if it is the one that is held
   */
  supersedes(held) {
    if (this.sequence < held.sequence) {
      throw new Rejection('lower-sequence', `the policy has sequence ${this.sequence}, but ${held.sequence} was seen`);
    }
    const isSame = equal(this.signed.envelope.payload, held.signed.envelope.payload);
    if (isSame && startsWith(held.signed.handovers, this.signed.handovers)) {
      return false;
    }
    this.requireHandovers(held.signed.handovers);
    if (this.sequence === held.sequence && !isSame) {
      throw new Rejection('reused-sequence', `another policy with sequence ${this.sequence} was seen before`);
    }
    return true;
  }

  /** @param {Handover[]} known */
  requireHandovers(known) {
    if (!startsWith(this.signed.handovers, known)) {
      throw new Rejection('wrong-publisher', `policy ${this.sequence} lacks a handover that led to ${known.at(-1)?.to}`);
    }
  }
}

/**
 * Both start from one pin, so each handover's `from` is the same too.
 *
 * @param {Handover[]} chain
 * @param {Handover[]} start
 */
function startsWith(chain, start) {
  return start.every(({ sequence, to }, i) => chain[i]?.sequence === sequence && chain[i].to.id === to.id);
}
