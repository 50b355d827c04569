/** A message that is being written or sent, and what is known of the attempts to send it. */

/**
 * @typedef {ReturnType<typeof import('./common/api.js').deliveryOf>} Delivery
 *
 * @typedef {object} Draft
 * @property {string} id
 * @property {string} to
 * @property {string} subject
 * @property {string} body
 * @property {number} [replyTo]
 * @property {'draft' | 'waiting' | 'sending' | 'failed'} state
 * @property {string} [key] of the latest attempt
 * @property {Record<string, { key: string, delivery: Delivery }>} [left] each text that may have reached the server
 * @property {string} [why] it failed
 * @property {'rejected' | 'unavailable'} [outage] how the server stood, if that is why
 * @property {boolean} [held] it failed before the message that it answers was sealed
 */

/**
 * @param {Partial<Draft>} fields
 * @returns {Draft}
 */
export function newDraft(fields) {
  return { id: crypto.randomUUID(), to: '', subject: '', body: '', state: 'draft', ...fields };
}

/**
 * What is sent. Drafts that differ only in stray spaces, or in how they list the recipients, have the same text.
 * @param {Draft} draft
 */
export function textOf({ to, subject, body }) {
  const names = new Set(to.toLowerCase().match(/[^,;\s]+/g));
  return { to: [...names].sort().join(', '), subject: subject.trim(), body: body.trimEnd() };
}

/**
 * The server delivers one key once. So a text that may have arrived keeps its key, however it was edited meanwhile.
 * @param {Draft} draft
 */
export function keyFor(draft) {
  return attemptAt(draft)?.key ?? crypto.randomUUID();
}

/**
 * Notes how far the latest attempt got. A later one that got less far takes nothing back.
 * @param {Draft} draft
 * @param {Delivery} delivery
 * @returns {Draft}
 */
export function noting(draft, delivery) {
  if (!draft.key || delivery === 'unsent' || attemptAt(draft)?.delivery === 'delivered') {
    return draft;
  }
  return { ...draft, left: { ...draft.left, [JSON.stringify(textOf(draft))]: { key: draft.key, delivery } } };
}

/** @param {Draft} draft */
export function problemOf(draft) {
  const attempt = attemptAt(draft);
  const why = draft.why ?? '';
  if (attempt) {
    const outcome = attempt.delivery === 'delivered' ? 'Sent, but not sealed.' : 'May have been sent.';
    return `${outcome} ${why} If you send it again unchanged, it arrives only once.`;
  }
  if (draft.left) {
    return `Not sent, but an earlier version may have been. ${why}`;
  }
  return draft.state === 'failed' ? `Not sent. ${why}` : '';
}

/** @param {Draft} draft */
export function isOnItsWay({ state }) {
  return state === 'waiting' || state === 'sending';
}

/** @param {Draft} draft */
function attemptAt(draft) {
  return draft.left?.[JSON.stringify(textOf(draft))];
}
