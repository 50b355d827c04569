import { Proof } from './proof.js';

const ATTRIBUTE = 'data-sporf';

/**
 * How to stop following each element's proof. A proof holds its elements only weakly.
 *
 * @type {WeakMap<Element, () => void>}
 */
const marks = new WeakMap();

/**
 * Keeps an element's `data-sporf` equal to a proof's state, until it is marked again. `null` takes the mark away.
 *
 * @param {Element} element
 * @param {Proof | null} proof
 */
export function mark(element, proof) {
  if (proof !== null && !(proof instanceof Proof)) {
    throw new TypeError("sporf.mark takes an element and a response's .sporf, or null");
  }
  marks.get(element)?.();
  marks.delete(element);
  if (proof === null) {
    element.removeAttribute(ATTRIBUTE);
    return;
  }
  element.setAttribute(ATTRIBUTE, proof.state);
  if (!isFinal(proof)) {
    marks.set(element, follow(new WeakRef(element), proof));
  }
}

/**
 * @param {WeakRef<Element>} element
 * @param {Proof} proof
 */
function follow(element, proof) {
  const stop = () => proof.removeEventListener('change', show);
  const show = () => {
    element.deref()?.setAttribute(ATTRIBUTE, proof.state);
    if (isFinal(proof)) {
      stop();
    }
  };
  proof.addEventListener('change', show);
  return stop;
}

/** @param {Proof} proof */
function isFinal(proof) {
  return proof.state === 'sealed' || proof.error !== undefined;
}
