/** Where the user is, kept in the address so that Back and reloading work. */

/**
 * @typedef {object} Place
 * @property {string} label
 * @property {string} [before] the page of the label: messages with lower ids than this
 * @property {string} [message] the id of the open message
 * @property {string} [draft] the id of the open draft
 */

/** @returns {Place} */
export function here() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const id = (/** @type {string} */ name) => fields.get(name)?.match(/^\d{1,15}$/)?.[0];
  return {
    label: fields.get('label') || 'Inbox',
    before: id('before'),
    message: id('message'),
    draft: fields.get('draft') ?? undefined,
  };
}

/** @param {Place} place */
export function linkTo(place) {
  return `#${query(place)}`;
}

/** @param {Place} place */
export function query(place) {
  return String(new URLSearchParams(Object.entries(place).filter(([, value]) => value)));
}
