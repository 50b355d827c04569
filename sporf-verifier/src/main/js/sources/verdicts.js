import { Rejection } from '../wire/rejection.js';

/**
 * @import { Judged } from './judge.js'
 * @import { SourceVerdict } from './tree.js'
 */

/**
 * @param {readonly Judged[]} all each is followed by its own
 * @param {number} [depth]
 * @returns {SourceVerdict[]}
 */
export function verdictsOf(all, depth = 1) {
  const end = all.findIndex(({ via }) => via.length < depth);
  return all.slice(0, end < 0 ? undefined : end).flatMap((source, i) => {
    const isOwn = source.via.length === depth;
    return isOwn ? [{ ...verdictOf(source), sources: verdictsOf(all.slice(i + 1), depth + 1) }] : [];
  });
}

/**
 * @param {Judged} source
 * @returns {Omit<SourceVerdict, 'sources'>}
 */
function verdictOf({ origin, call, machine, key, sealedBy, failure }) {
  const known = { origin, machine: machine ?? null, release: (sealedBy ?? key?.epoch)?.web.release?.name ?? null };
  if (failure instanceof Rejection) {
    return { ...known, verdict: 'rejected', reason: failure.reason };
  } else if (failure) {
    return { ...known, verdict: 'unavailable', reason: failure.status === 410 ? 'expired' : null };
  }
  const base = 'hash' in call && call.disclosure?.base;
  const disclosed = base && { disclosed: String.fromCharCode(...base) };
  return { ...known, verdict: sealedBy ? 'sealed' : 'provisional', reason: null, ...disclosed };
}
