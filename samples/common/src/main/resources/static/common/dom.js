/** Builds the page from nodes, never from markup, so that what users write stays text. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | boolean | ((event: Event) => unknown)>} [attributes]
 *   A function listens to the event of that name, as in `{ click: save }`; `false` leaves an attribute out.
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      node.addEventListener(name, value);
    } else if (typeof value === 'boolean') {
      node.toggleAttribute(name, value);
    } else {
      node.setAttribute(name, value);
    }
  }
  node.append(...children);
  return node;
}

/**
 * @param {string} label
 * @param {() => unknown} click
 * @param {string} [style] `primary` or `quiet`
 */
export function button(label, click, style = '') {
  return element('button', { type: 'button', class: style, click }, label);
}

/**
 * The element with this id, which the page must have.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) {
    throw new Error(`The page has no ${type.name} #${id}`);
  }
  return found;
}

/**
 * A time of day, with its date unless that is today. It gains the date at midnight.
 * @param {string} instant in ISO 8601
 */
export function time(instant) {
  return element('time', { datetime: instant }, timeInWords(instant));
}

/** Brings the page's times up to date. Call it after putting back a part that was out of the page. */
export function refreshTimes() {
  for (const node of document.querySelectorAll('time')) {
    const words = timeInWords(node.dateTime);
    if (node.textContent !== words) {
      node.textContent = words;
    }
  }
}

const TIME = new Intl.DateTimeFormat([], { timeStyle: 'short' });
const DATE_AND_TIME = new Intl.DateTimeFormat([], { dateStyle: 'medium', timeStyle: 'short' });

/** @param {string} instant */
function timeInWords(instant) {
  const date = new Date(instant);
  return (date.toDateString() === new Date().toDateString() ? TIME : DATE_AND_TIME).format(date);
}

// A timer set for midnight would not count the time for which the device slept.
setInterval(refreshTimes, 60_000);
document.addEventListener('visibilitychange', refreshTimes);

/**
 * A modal dialog that is already in the page, with a heading and a button that closes it.
 * @param {string} id
 * @param {string} title
 * @param {...Node} content
 */
export function dialog(id, title, ...content) {
  const heading = element('h2', { id: `${id}-title` }, title);
  const node = element('dialog', { id, 'aria-labelledby': heading.id });
  const close = button('Close', () => node.close(), 'quiet');
  node.append(element('header', {}, heading, close), ...content);
  document.body.append(node);
  return node;
}
