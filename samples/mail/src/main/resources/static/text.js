/** Shows what users wrote so that none of it is invisible, and no character is cut in half. */

const INVISIBLE = /[\s\p{Cc}\p{Default_Ignorable_Code_Point}\u2800]/gu;
/** Invisible, but part of ordinary words and emoji. */
const ORDINARY = /[ \p{Join_Control}\p{Variation_Selector}\p{Emoji_Component}]/u;

/** @param {string} text */
export function isBlank(text) {
  return !text.replace(INVISIBLE, '');
}

/** @param {{ subject: string }} message */
export function subjectOf({ subject }) {
  return isBlank(subject) ? '(no subject)' : subject;
}

/**
 * The server takes no new label with stray invisible characters, but an older database may hold one.
 * @param {string} label
 */
export function nameOf(label) {
  return isBlank(label) ? '(no name)' : label.replace(INVISIBLE, (each) => (ORDINARY.test(each) ? each : '␣'));
}

/**
 * As many whole graphemes as fit.
 * @param {string} text
 * @param {number} length
 */
export function cut(text, length) {
  return text.slice(0, new Intl.Segmenter().segment(text).containing(length)?.index);
}
