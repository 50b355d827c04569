import { readFileSync } from 'node:fs';

/** The text of one of the protocol's test vectors. */
export function vector(name) {
  return readFileSync(new URL(`../vectors/${name}.json`, import.meta.url), 'utf8');
}
