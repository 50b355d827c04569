/** @import { Answers } from '../background/questions.js' */

/**
 * Asks the background page, which holds the policies and the proofs.
 *
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {Parameters<Answers[Name]>} parameters
 * @returns {Promise<Awaited<ReturnType<Answers[Name]>>>}
 */
export function ask(name, ...parameters) {
  return browser.runtime.sendMessage({ name, parameters });
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Much of the text here is a server's, so none is ever parsed as HTML.
 *
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/** @param {string} text */
export function sentence(text) {
  return `${text.charAt(0).toUpperCase()}${text.slice(1).replace(/\.$/, '')}.`;
}
