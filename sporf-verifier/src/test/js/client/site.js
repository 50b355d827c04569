import { nameOf } from '../../../main/js/proof/dense-seal.js';
import { readEpoch } from '../../../main/js/proof/proofs.js';
import { readDocument } from '../../../main/js/wire/json.js';
import { hash, Host, join, newKey, signWith, spki, str, u64 } from './host.js';

export const ORIGIN = 'https://shop.example';
export const TIME_URL = 'https://clock.example';

const ALG = 'ecdsa-p256-sha256';
const KEY_LIFETIME = 60_000;
const COVERED_OF_REQUEST = /^(sporf-(nonce|bind)|content-(digest|type)|last-event-id)$/;
const WATCHED = /^(authorization|cookie|x-api-key|x-http-method-override|if-.*)$/;
const SALT = 'the-salt-of-a-response';

const digestOf = (salt, name, value) =>
  hash(str('sporf-bind-1'), str(salt), str(name), str(Buffer.from(value, 'latin1'))).toString('base64', 0, 16);

/** The bound fields that did not arrive as they were sent, and the watched ones that are not bound. */
function unboundIn({ headers }) {
  const listed = (headers.get('sporf-bind') ?? '').matchAll(/"(.+?)";d=:(.+?):/g);
  const bound = new Map(Array.from(listed, ([, name, digest]) => [name, digest]));
  const matches = (name) => bound.get(name) === digestOf(headers.get('sporf-bind-salt'), name, headers.get(name) ?? '');
  return [
    ...[...bound.keys()].filter((name) => !matches(name)),
    ...[...headers.keys()].filter((name) => WATCHED.test(name) && !bound.has(name)),
  ];
}

const split = (leaves) => 2 ** Math.floor(Math.log2(leaves.length - 1));
export const rootOf = (leaves) =>
  leaves.length <= 1
    ? (leaves[0] ?? hash())
    : hash([1], rootOf(leaves.slice(0, split(leaves))), rootOf(leaves.slice(split(leaves))));

function pathOf(leaves, index) {
  if (leaves.length === 1) {
    return [];
  }
  const [left, right] = [leaves.slice(0, split(leaves)), leaves.slice(split(leaves))];
  return index < left.length
    ? [...pathOf(left, index), rootOf(right).toString('hex')]
    : [...pathOf(right, index - left.length), rootOf(left).toString('hex')];
}

export function multiProofOf(leaves, indexes) {
  if (leaves.length === 1 || !indexes.some((index) => index >= 0 && index < leaves.length)) {
    return [rootOf(leaves)];
  }
  const at = split(leaves);
  const shifted = indexes.map((index) => index - at);
  return [...multiProofOf(leaves.slice(0, at), indexes), ...multiProofOf(leaves.slice(at), shifted)];
}

/** A web server and its time server behind a `fetch`, with no socket. A test may answer in their place. */
export class Site {
  web = new Host('shop.jar');
  clock = new Host('clock.jar');
  /** How far the true time is ahead of the device's. */
  skew = 0;
  /** How old the time in an epoch is. */
  epochAge = 0;
  subject;
  /** False for a server that knows nothing of bound fields. */
  binds = true;
  /** False for a server that knows nothing of dense seals. */
  dense = true;
  unboundIn = unboundIn;
  /** The application's own response fields. */
  fields = {};
  /** By kind of resource (`api`, `keys`, `seals`, `measurements`, `time`, `identity`): (request, honestly) => response. */
  on = {};
  #asked = [];
  #leaves = [];
  #keys = new Map();

  policy() {
    const machines = [this.web.machine('web'), this.clock.machine('time')];
    return { version: 1, machines, baselines: { web: this.web.baseline(), time: this.clock.baseline() } };
  }

  /** The requests so far for one kind of resource. */
  asked(kind) {
    return this.#asked.filter((asked) => asked.kind === kind).map((asked) => asked.request);
  }

  fetch = async (input, init) => {
    const request = new Request(input, init);
    const url = new URL(request.url);
    const [, kind = 'api', name] = url.pathname.match(/^\/sporf\/v1\/(\w+)\/?([^/]*)/) ?? [];
    this.#asked.push({ kind, request });
    const honestly = () => this.#answer(kind, name, url, request);
    return this.on[kind] ? this.on[kind](request, honestly) : honestly();
  };

  #answer(kind, name, url, request) {
    const query = url.searchParams;
    switch (kind) {
      case 'keys':
        return Response.json(this.#keyProof(Number(name.split('.')[1])));
      case 'identity':
        return Response.json({ epoch: this.#epoch() });
      case 'seals':
        return this.#seal(query.getAll('leaf').map(Number), query.get('have'));
      case 'measurements': {
        const host = name === this.web.run ? this.web : this.clock;
        return new Response(join(...host.log.slice(+query.get('from'), +query.get('to'))));
      }
      case 'time': {
        const leaf = hash([0, 3], Buffer.from(query.get('nonce'), 'hex'));
        return Response.json({ time: this.#time(this.#now(), [leaf]), index: 0, path: [] });
      }
      default:
        return this.echo(request);
    }
  }

  /** The application's signed answer. */
  async echo(request) {
    const body = join('hello', await request.clone().arrayBuffer());
    const headers = { 'unencoded-digest': `sha-256=:${hash(body).toString('base64')}:`, 'content-type': 'text/plain' };
    const bound = Object.entries(this.fields).map(([name, value]) => `"${name}";d=:${digestOf(SALT, name, value)}:`);
    if (bound.length > 0 && request.headers.get('sporf-nonce')?.startsWith('fields-')) {
      headers['sporf-bind'] = `fields=(${bound.join(' ')})`;
    }
    this.signHead(request, headers);
    return new Response(body, { headers: { ...headers, ...this.fields, 'sporf-bind-salt': SALT } });
  }

  /** Adds a signature's fields to the headers, and returns its base. */
  signHead(request, headers, { status = 200, tag = 'sporf-1' } = {}) {
    const url = new URL(request.url);
    if (this.subject) {
      headers['sporf-subject'] = this.subject;
    }
    if (this.binds && request.headers.has('sporf-nonce')) {
      const names = this.unboundIn(request).map((name) => `"${name}"`);
      headers['sporf-unbound'] = `fields=(${names.join(' ')})`;
    }
    const target = {
      '@method': request.method,
      '@authority': url.host,
      '@path': url.pathname,
      '@query': url.search || '?',
    };
    const fields = [...request.headers].filter(
      ([name]) => COVERED_OF_REQUEST.test(name) && (this.binds || name !== 'sporf-bind'),
    );
    const covered = [
      ...Object.entries({ '@status': status, ...headers }).map(([name, value]) => [`"${name}"`, value]),
      ...[...Object.entries(target), ...fields].map(([name, value]) => [`"${name}";req`, value]),
    ];
    const key = this.#key(Math.floor(this.#now() / KEY_LIFETIME));
    const names = covered.map(([name]) => name).join(' ');
    const parameters = `(${names});created=${Math.floor(this.#now() / 1000)};keyid="${key.listed.id}";tag="${tag}"`;
    const base = [...covered, ['"@signature-params"', parameters]].map((line) => line.join(': ')).join('\n');
    const signature = signWith(key.pair, Buffer.from(base, 'latin1'));
    const leaf = this.#leaves.push(hash([0, 2], hash(Buffer.from(base, 'latin1')), signature)) - 1;
    headers['signature-input'] = `sporf=${parameters}`;
    headers['signature'] = `sporf=:${signature.toString('base64')}:`;
    headers['x-attest-url'] = `/sporf/v1/seals/${this.web.run}?leaf=${leaf}`;
    return base;
  }

  /** The members that sign a stream's block, whose base is made from its time. */
  signBlock(baseAt) {
    const created = Math.floor(this.#now() / 1000);
    const key = this.#key(Math.floor(this.#now() / KEY_LIFETIME));
    const signature = signWith(key.pair, baseAt(created));
    const leaf = this.#leaves.push(hash([0, 7], hash(baseAt(created)), signature)) - 1;
    return `created=${created}, keyid="${key.listed.id}", leaf=${leaf}, sig=:${signature.toString('base64')}:`;
  }

  #now() {
    return Date.now() + this.skew;
  }

  #key(number) {
    if (!this.#keys.has(number)) {
      const pair = newKey();
      const point = spki(pair).subarray(-65);
      const [id, notAfter] = [`${this.web.run}.${number}`, ((number + 1) * KEY_LIFETIME) / 1000 + 30];
      const index = this.#leaves.push(hash([0, 1], str(id), str(ALG), str(point), u64(notAfter))) - 1;
      this.#keys.set(number, { pair, index, listed: { id, alg: ALG, publicKey: point.toString('base64'), notAfter } });
    }
    return this.#keys.get(number);
  }

  #keyProof(first) {
    const next = Math.floor(this.#now() / KEY_LIFETIME) + 1;
    const keys = [first, first + 1, first + 2].filter((number) => number <= next).map((number) => this.#key(number));
    return { epoch: this.#epoch(), keys: keys.map((key) => ({ ...key.listed, ...this.#place(key.index) })) };
  }

  #seal(indexes, have) {
    const epoch = this.#epoch();
    if (!this.dense || have === null) {
      return Response.json({ epoch, leaves: indexes.map((index) => this.#place(index)) });
    }
    const name = nameOf(readEpoch(readDocument(epoch)));
    [epoch, epoch.time].forEach((owner, i) => {
      if (have.substr(16 * (i + 1), 16) === name.substr(16 * (i + 1), 16)) {
        owner.attestation = { attest: owner.attestation.attest, signature: owner.attestation.signature };
      }
    });
    return new Response(join(str(JSON.stringify(epoch)), ...multiProofOf(this.#leaves, indexes)));
  }

  #place(index) {
    return { index, path: pathOf(this.#leaves, index) };
  }

  #time(unixMillis, nonces) {
    const root = rootOf(nonces);
    const attestation = this.clock.attest('sporf-time-1', join(u64(unixMillis), u64(nonces.length), root));
    return { unixMillis, size: nonces.length, root: root.toString('hex'), attestation };
  }

  #epoch() {
    const time = this.#time(this.#now() - this.epochAge, []);
    const quote = [time.attestation.attest, time.attestation.signature].map((part) => Buffer.from(part, 'base64'));
    const [size, root] = [this.#leaves.length, rootOf(this.#leaves)];
    const attestation = this.web.attest('sporf-epoch-1', join(u64(size), root, hash(...quote)));
    return { size, root: root.toString('hex'), time, attestation };
  }
}
