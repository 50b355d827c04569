// Has 20 responses of a real server sealed, and prints how many bytes of seals that took. Arguments: a URL and a policy.

import { readFileSync } from 'node:fs';
import { createSporf } from '../../main/js/client/index.js';

const [url, policyFile] = process.argv.slice(2);
const proofs = [];
let bytes = 0;
let release;
const slowQuote = new Promise((resolve) => (release = resolve));

async function counting(request) {
  const response = await fetch(request);
  if (request.url.includes('/seals/')) {
    const body = await response.clone().arrayBuffer();
    bytes += body.byteLength;
    await slowQuote;
  }
  return response;
}

const sporf = createSporf({ policy: readFileSync(policyFile, 'utf8'), fetch: counting });
while (proofs.length < 20) {
  proofs.push((await sporf.fetch(url)).sporf.sealed);
}
release();
await Promise.all(proofs);
console.log(bytes);
