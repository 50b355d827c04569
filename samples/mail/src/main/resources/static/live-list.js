import { sporf } from './common/api.js';

/** @typedef {import('./common/api.js').Proof} Proof */

/**
 * A list that polling keeps up to date. An item keeps its node, and the proof of the response that brought it, until it
 * changes. So only what is new is highlighted, and focus stays where it is.
 * @template Item
 */
export class LiveList {
  /** @type {Map<unknown, { json: string, proof: Proof, node: HTMLElement }>} */
  #rows = new Map();
  #list;
  #keyOf;
  #draw;

  /**
   * @param {HTMLElement} list
   * @param {(item: Item) => unknown} keyOf
   * @param {(item: Item, proof: Proof) => HTMLElement} draw
   */
  constructor(list, keyOf, draw) {
    this.#list = list;
    this.#keyOf = keyOf;
    this.#draw = draw;
  }

  /**
   * @param {Item[]} items in which those already shown keep their order
   * @param {Proof} proof
   */
  show(items, proof) {
    this.keepOnly(items);
    items.forEach((item, index) => {
      const key = this.#keyOf(item);
      const row = this.#rows.get(key);
      if (!row) {
        this.#list.insertBefore(this.#put(item, proof), this.#list.children[index] ?? null);
      } else if (row.json !== JSON.stringify(item)) {
        replace(row.node, this.#put(item, proof));
      } else if (row.proof.state === 'rejected' || row.proof.expired) {
        // Only a seal clears it, or the row would blink at every poll of a server that is still rejected.
        const clear = () => this.#rows.get(key) === row && replace(row.node, this.#put(item, proof));
        proof.sealed.then(clear, () => {});
      }
    });
  }

  /** @param {Item[]} items */
  keepOnly(items) {
    const keys = new Set(items.map(this.#keyOf));
    for (const [key, { node }] of this.#rows) {
      if (keys.has(key)) {
        continue;
      }
      node.remove();
      this.#rows.delete(key);
    }
  }

  /**
   * @param {Item} item
   * @param {Proof} proof
   */
  #put(item, proof) {
    const node = this.#draw(item, proof);
    sporf.mark(node, proof);
    this.#rows.set(this.#keyOf(item), { json: JSON.stringify(item), proof, node });
    return node;
  }
}

/**
 * @param {HTMLElement} old
 * @param {HTMLElement} node
 */
function replace(old, node) {
  const focused = old.contains(document.activeElement);
  old.replaceWith(node);
  if (focused) {
    node.querySelector('a')?.focus({ preventScroll: true });
  }
}
