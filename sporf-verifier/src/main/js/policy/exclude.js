/**
 * Whether a pattern matches a whole name: `*` within a path segment, `**` across them, all else itself. It tracks every
 * place in the pattern at once, so the work is at most the product of the two lengths, which no RegExp promises.
 *
 * @param {string} pattern
 * @param {string} name
 */
export function excludes(pattern, name) {
  /** @type {number[]} */
  let places = [];
  enter(places, pattern, 0);
  for (let i = 0; i < name.length && places.length > 0; i++) {
    places = advance(places, pattern, name[i]);
  }
  return places.at(-1) === pattern.length && !`/${name}/`.includes('/../');
}

/**
 * @param {number[]} places in ascending order
 * @param {string} pattern
 * @param {string} character
 */
function advance(places, pattern, character) {
  /** @type {number[]} */
  const next = [];
  for (const at of places) {
    if (pattern[at] !== '*') {
      if (pattern[at] === character) {
        enter(next, pattern, at + 1);
      }
    } else if (character !== '/' || pattern[at + 1] === '*') {
      enter(next, pattern, at);
    }
  }
  return next;
}

/**
 * A star may match nothing, so to reach one is also to reach what follows it.
 *
 * @param {number[]} places
 * @param {string} pattern
 * @param {number} place no smaller than any that was entered before
 */
function enter(places, pattern, place) {
  if (places.length > 0 && places[places.length - 1] >= place) {
    return;
  }
  places.push(place);
  for (let at = place; pattern[at] === '*'; at++) {
    places.push(at + 1);
  }
}
