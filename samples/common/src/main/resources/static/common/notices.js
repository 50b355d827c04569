/** Tells the user of trouble, in the strip under the page's header. */
import { button, element } from './dom.js';

export const notices = element('div', { id: 'notices', role: 'alert' });

/** @type {Map<string, { text: string, node: HTMLElement }>} */
const shown = new Map();

/**
 * Shows a notice until the user dismisses it. It replaces an earlier one on the same topic.
 * @param {string} topic
 * @param {string} text
 * @param {{ label: string, run: () => unknown }} [action]
 */
export function notify(topic, text, action) {
  if (shown.get(topic)?.text === text) {
    return;
  }
  dismiss(topic);
  const node = element('div', { class: 'notice' }, element('p', { class: 'icon-alert' }, text));
  if (action) {
    node.append(button(action.label, action.run));
  }
  node.append(button('Dismiss', () => dismiss(topic), 'quiet'));
  notices.append(node);
  shown.set(topic, { text, node });
}

/** @param {string} topic */
export function dismiss(topic) {
  shown.get(topic)?.node.remove();
  shown.delete(topic);
}

export function dismissAll() {
  [...shown.keys()].forEach(dismiss);
}
