/** The badge that shows a proof's state, and opens the proof in plain words. */
import { publisher } from '../publisher.js';
import { explainRejection, sporf } from './api.js';
import { dialog, element } from './dom.js';

/** @typedef {import('./api.js').Proof} Proof */

const STATES = { provisional: 'Provisional', sealed: 'Sealed', rejected: 'Rejected', unavailable: 'No proof yet' };
const MAX_RELEASE_LENGTH = 10;

/** @type {Record<string, string>} */
const ROOTS = {
  software: 'A key in a file, for development. It proves nothing about hardware.',
  'first-use': 'A TPM’s key, taken on trust when the server was enrolled.',
  tpm: 'A key that was shown to live in a certified TPM.',
};

const summary = element('p', { class: 'summary', role: 'status' });
const facts = element('dl');
const worth = element('p', { class: 'fine' });
const view = dialog('proof', 'Proof', summary, facts, worth);

/** @type {Proof | undefined} */
let opened;

/**
 * A button that follows the proof's state, and names the release. To highlight the content itself, use `sporf.mark(element, proof)`.
 * @param {Proof} proof
 */
export function badge(proof) {
  const node = element('button', {
    type: 'button',
    class: 'badge',
    'aria-haspopup': 'dialog',
    click: () => open(proof),
  });
  const label = () => {
    const state = proof.expired ? 'Expired' : STATES[proof.state];
    const release = proof.state !== 'rejected' && proof.verdict.release;
    // A longer name, such as one that enrolment made up, is left to the dialog.
    node.textContent = release && release.length <= MAX_RELEASE_LENGTH ? `${state} · ${release}` : state;
    node.setAttribute('aria-label', `${state}${release ? `, release ${release}` : ''}: show the proof`);
    if (opened === proof) {
      describe(proof);
    }
  };
  sporf.mark(node, proof);
  proof.addEventListener('change', label);
  label();
  return node;
}

/**
 * Says in the dialog what the policy is worth.
 * @param {boolean} own whether the server vouches for itself
 */
export function describePolicy(own) {
  const source = own
    ? `The policy is the server’s own, taken when it started${publisher ? ' and signed with a key that it holds' : ''}.`
    : 'The policy is a file that the server’s operator enrolled.';
  worth.textContent = `${source} It and this page come from the server that they check, so they catch drift and
    tampering on the way, but not a server that lies about the page.`;
}

/** @param {Proof} proof */
function open(proof) {
  opened = proof;
  describe(proof);
  view.showModal();
}

/** @param {Proof} proof */
function describe(proof) {
  const { verdict, details } = proof;
  summary.dataset.sporf = proof.state;
  summary.textContent = summarise(proof);
  const rows = {
    Why: proof.state === 'rejected' || proof.state === 'unavailable' ? verdict.detail : undefined,
    Release: verdict.release && verdict.release + (verdict.commit ? `, from commit ${verdict.commit}` : ''),
    Source: verdict.sourceUrl,
    Machine: verdict.machine,
    'Certified by': verdict.issuer,
    Root: verdict.root && ROOTS[verdict.root],
    'Attested time': verdict.attestedAt && attestedTime(verdict.attestedAt, details.timeMachine),
    Measurements: proof.state !== 'rejected' && measurements(proof),
    'Made for': details.subject,
    'Made from': backEnds(verdict.sources).join('; '),
  };
  facts.replaceChildren();
  for (const [term, words] of Object.entries(rows)) {
    if (words) {
      facts.append(element('dt', {}, term), element('dd', {}, words));
    }
  }
}

/**
 * @param {Proof['verdict']['sources']} sources
 * @returns {string[]}
 */
function backEnds(sources) {
  return sources.flatMap(({ origin, machine, release, verdict, sources: own }) => [
    `${machine ?? origin}${release ? `, release ${release}` : ''}: ${verdict}`,
    ...backEnds(own),
  ]);
}

/** @param {Proof} proof */
function summarise(proof) {
  if (proof.state === 'sealed') {
    return 'Sealed. A quote made after this response includes it, and everything measured until then is allowed.';
  }
  if (proof.state === 'rejected') {
    return `Rejected. ${explainRejection(proof.verdict.reason)} Do not rely on this.`;
  }
  if (proof.expired) {
    return 'Expired. The signature is good, but its seal did not arrive in time.';
  }
  if (proof.state === 'unavailable') {
    return 'The signature is good, but its seal cannot be fetched just now.';
  }
  return 'Provisional. It was signed with a key that the server had attested beforehand. The next quote will seal it.';
}

/**
 * @param {string | number} instant
 * @param {string | undefined} clock
 */
function attestedTime(instant, clock) {
  const words = new Date(instant).toLocaleString([], { dateStyle: 'medium', timeStyle: 'medium' });
  return clock ? `${words}, by ${clock}` : words;
}

/** @param {Proof} proof */
function measurements({ verdict, details }) {
  const { ima, application } = details.measurements ?? {};
  const parts = verdict.measured === 'image' ? ['the image that it booted, as computed from the build'] : [];
  if (application) {
    parts.push(`${application} pieces of code, as the application itself reports them`);
  }
  if (ima) {
    parts.push(`${ima} files, measured by the kernel`);
  }
  if (details.pcrs?.length) {
    parts.push(`boot registers ${details.pcrs.join(', ')}`);
  }
  return parts.length ? `All allowed: ${parts.join('; ')}.` : 'None: the policy checks only which machine this is.';
}
