/** The part of the page in which the open conversation scrolls. */
import { byId } from './common/dom.js';

export const thread = byId('thread', HTMLElement);

/**
 * Whether it is scrolled so that this node's end is shown.
 * @param {HTMLElement} node
 */
export function isInView(node) {
  const { top, bottom } = thread.getBoundingClientRect();
  const end = node.getBoundingClientRect().bottom;
  return node.checkVisibility() && end > top && end <= bottom + 1;
}

/** The thread is reversed, so its end is at 0. */
export function scrollToEnd() {
  thread.scrollTop = 0;
}
