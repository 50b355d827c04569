import { createHash, generateKeyPairSync, randomBytes, sign } from 'node:crypto';

export const hash = (...parts) =>
  createHash('sha256')
    .update(join(...parts))
    .digest();
export const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
export const u64 = (value) => number(value, 8);
export const str = (value) => join(number(Buffer.from(value).length, 4), value);
export const newKey = () => generateKeyPairSync('ec', { namedCurve: 'P-256' });
export const spki = (key) => key.publicKey.export({ type: 'spki', format: 'der' });
export const signWith = (key, data) => sign('sha256', data, { key: key.privateKey, dsaEncoding: 'ieee-p1363' });

const hex = (text) => Buffer.from(text, 'hex');
const number = (value, bytes) => hex(value.toString(16).padStart(2 * bytes, '0'));
const sized = (bytes) => join(number(bytes.length, 2), bytes);
const field = (bytes) => join(number(Buffer.from(bytes).length, 4).reverse(), bytes);

/** A machine that measures what a test tells it to, and quotes like a TPM. */
export class Host {
  key = newKey();
  run = randomBytes(16).toString('hex');
  log = [];
  #names = [];
  #head = Buffer.alloc(32);

  constructor(name) {
    this.measure(name);
  }

  measure(name) {
    const data = join(field(join('sha256:\0', hash(name))), field(`${name}\0`));
    this.log.push(join(hex('0a000000'), Buffer.alloc(20, 1), field('ima-ng'), field(data)));
    this.#names.push(name);
    this.#head = hash(this.#head, hash(data));
  }

  /** Allows all that has been measured so far. */
  baseline() {
    const digests = this.#names.map((name) => [name, [`sha256:${hash(name).toString('hex')}`]]);
    return { application: { digests: Object.fromEntries(digests) } };
  }

  machine(role) {
    return { name: role, role, attestationKey: spki(this.key).toString('base64'), root: 'software', baseline: role };
  }

  attest(label, payload) {
    const pcr0 = Buffer.alloc(32);
    const qualifying = hash(str(label), hex(this.run), this.#head, payload);
    const clockAndFirmware = join(Buffer.alloc(16), [1], Buffer.alloc(8));
    const selection = hex('00000001000b03010000');
    const attest = join(hex('ff54434780180000'), sized(qualifying), clockAndFirmware, selection, sized(hash(pcr0)));
    const signature = signWith(this.key, attest);
    return {
      machine: hash(spki(this.key)).toString('hex'),
      run: this.run,
      attest: attest.toString('base64'),
      signature: join(hex('0018000b'), sized(signature.subarray(0, 32)), sized(signature.subarray(32))).toString(
        'base64',
      ),
      pcrs: { 0: pcr0.toString('hex') },
      logs: { application: { count: this.log.length, head: this.#head.toString('hex') } },
    };
  }
}
