/** Where the user is, kept in the address so that Back and reloading work. */
import { byId } from './common/dom.js';

/**
 * @typedef {object} Place
 * @property {string} label
 * @property {string} [before] the page of the label: messages with lower ids than this
 * @property {string} [message] the id of the open message
 * @property {string} [draft] the id of the open draft
 */

/** Longer than any label, and short enough for a request's URL. */
export const MAX_LABEL = 100;

/** @returns {Place} */
export function here() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const id = (/** @type {string} */ name) => fields.get(name)?.match(/^\d{1,15}$/)?.[0];
  return {
    label: fields.get('label')?.slice(0, MAX_LABEL) || 'Inbox',
    before: id('before'),
    message: id('message'),
    draft: fields.get('draft') ?? undefined,
  };
}

/**
 * Goes there at once, so that Back does not return to this place.
 * @param {Place} place
 */
export function redirect(place) {
  history.replaceState(null, '', linkTo(place));
  dispatchEvent(new Event('hashchange'));
}

/** Leaves a message or a draft for its list. */
export function leave() {
  const { label, before } = here();
  redirect({ label, before });
}

/**
 * Shows a few words beside the heading, until the user goes elsewhere.
 * @param {string} words
 */
export function say(words) {
  byId('status', HTMLElement).textContent = words;
}

/** @param {Place} place */
export function linkTo(place) {
  return `#${query(place)}`;
}

/** @param {Place} place */
export function query(place) {
  return String(new URLSearchParams(Object.entries(place).filter(([, value]) => value)));
}
