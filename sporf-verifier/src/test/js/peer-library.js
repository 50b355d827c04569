// Posts to the given URL, and checks the answer's signature with a library that knows nothing of Sporf.
import { createHash, createPublicKey } from 'node:crypto';
import { createVerifier, httpbis } from 'http-message-signatures';

const url = process.argv[2];
const body = '{"amount":12}';
const headers = {
  'content-type': 'application/json',
  'content-digest': `sha-256=:${createHash('sha256').update(body).digest('base64')}:`,
  'sporf-nonce': '0123456789abcdef',
};

async function keyLookup({ keyid, alg }) {
  const proof = await (await fetch(new URL(`/sporf/v1/keys/${keyid}`, url))).json();
  const point = Buffer.from(proof.keys.find((key) => key.id === keyid).publicKey, 'base64');
  const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((half) => half.toString('base64url'));
  const key = createPublicKey({ format: 'jwk', key: { kty: 'EC', crv: 'P-256', x, y } });
  return { id: keyid, algs: [alg], verify: createVerifier(key, alg) };
}

const response = await fetch(url, { method: 'POST', headers, body });

function verify(status) {
  const message = { status, headers: Object.fromEntries(response.headers) };
  return httpbis.verifyMessage({ keyLookup, tolerance: 5 }, message, { method: 'POST', url, headers });
}

console.log(`as sent: ${await verify(response.status)}`);
console.log(`another status: ${await verify(response.status + 1)}`);
