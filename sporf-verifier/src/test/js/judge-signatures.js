// For EcdsaEdgesTest: each line of the file has a name, and a key, a digest and a signature in hex.

import { readFileSync } from 'node:fs';
import { parseSignerKey } from '../../main/js/signer/signer-key.js';

for (const line of readFileSync(process.argv[2], 'utf8').trim().split(/\r?\n/)) {
  const [name, ...fields] = line.split(';');
  const [key, digest, value] = fields.map((hex) => Buffer.from(hex, 'hex'));
  console.log(`${name}: ${parseSignerKey(key)({ digest, value })}`);
}
