import { includes, staticFileLeafHash, staticTreeLeafHash } from '../proof/merkle.js';
import { readEpoch, readInclusion } from '../proof/proofs.js';
import { requirePassed } from '../sources/tree.js';
import { utf8 } from '../wire/bytes.js';
import { malformed, Rejection } from '../wire/rejection.js';
import { percentDecode, printable, toInstant } from '../wire/text.js';
import { verified } from './verdict.js';

/**
 * @import { Exchange } from '../http/exchange.js'
 * @import { StaticProof, StaticTree } from '../proof/proofs.js'
 * @import { JsonValue } from '../wire/json-value.js'
 * @import { CheckedEpoch } from './epoch.js'
 */

const MAX_PATH_BYTES = 1024;

/** What servers and proxies disagree on: controls, parameters, a second decoding, and empty or dot segments. */
const AMBIGUOUS = /[^ -~\x80-\uffff]|[\\;%]|\/\/|\/\.\.?(?:\/|$)/;

/** An exchange that has passed the static steps 1 and 2, which need no proof. */
export class StaticFile {
  #exchange;

  /** @param {Exchange} exchange */
  constructor(exchange) {
    const { request, response, subject } = exchange;
    if (request.method !== 'GET' || response.status !== 200) {
      throw new Rejection(
        'unsigned',
        `a static file verifies only as the answer 200 to a GET, and this is ${response.status} to ` +
          printable(request.method),
      );
    } else if (subject !== undefined) {
      throw new Rejection('wrong-subject', 'a static file is made for no one. Ask for it with subject: null');
    }
    this.#exchange = exchange;
    this.path = decodePath(request.target.path);
  }

  /**
   * The rest of the steps, once the proof's epoch has been checked.
   *
   * @param {StaticProof} proof
   * @param {CheckedEpoch} epoch
   * @param {number} now
   */
  async prove({ tree, files }, epoch, now) {
    const { request, response } = this.#exchange;
    epoch.requireSpeaksFor(request.target.origin); // Step 3.
    checkTree(tree, epoch, now);

    const type = spellType(response.fields.get('content-type') ?? ''); // Step 5.
    const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', response.body));
    const leaf = staticFileLeafHash(this.path, type, digest);
    if (!files.some((file) => file.name === this.path && includes(tree, file, leaf))) {
      throw new Rejection(
        'not-included',
        `the static tree has no ${printable(this.path)} with this content and the type "${printable(type)}". The ` +
          'file has been replaced, or was changed on the way. If a proxy strips a prefix, set sporf.public-url on ' +
          'the server',
      );
    }
    requirePassed(epoch.policy, request.target, []); // It has no sources, which its route may require.
    return verified(response.status, { epoch }, epoch);
  }

  coveredFields() {
    return Object.fromEntries([...this.#exchange.response.fields].filter(([name]) => name === 'content-type'));
  }
}

/**
 * Step 2.
 *
 * @param {string} onTheWire
 */
function decodePath(onTheWire) {
  const path = percentDecode(onTheWire);
  if (/%2f/i.test(onTheWire) || AMBIGUOUS.test(path) || utf8(path).length > MAX_PATH_BYTES) {
    throw malformed(
      `a static file's path has at most ${MAX_PATH_BYTES} bytes, and no encoded slash, empty or dot segment, ` +
        'backslash, semicolon, percent sign or control character',
    );
  }
  return path;
}

/**
 * Without what containers and proxies respell: capitals, and blanks around a semicolon.
 *
 * @param {string} field
 */
function spellType(field) {
  return field.replace(/(?<![ \t])[ \t]+;[ \t]*|;[ \t]*/g, ';').replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}

/**
 * Step 4.
 *
 * @param {StaticTree} tree
 * @param {CheckedEpoch} epoch
 * @param {number} now
 */
function checkTree(tree, epoch, now) {
  const { maxAgeSeconds } = epoch.policy;
  if (!includes(epoch.tree, tree, staticTreeLeafHash(tree))) {
    throw new Rejection('not-included', 'the static tree is not in the quoted tree. The proof was changed on the way');
  } else if (tree.currentAt > epoch.time) {
    throw new Rejection('stale', 'the static tree is dated after its own epoch');
  } else if (now - 1000 * maxAgeSeconds > tree.currentAt) {
    throw new Rejection(
      'stale',
      `the static tree was current at ${toInstant(tree.currentAt)}, more than ${maxAgeSeconds} s before ` +
        `${toInstant(now)}. The server cannot scan its files, or an old tree was replayed`,
    );
  }
}

/**
 * @param {JsonValue} json
 * @returns {StaticProof}
 */
export function readStaticProof(json) {
  const tree = json.get('tree');
  const files = json.get('files').items();
  return {
    epoch: readEpoch(json.get('epoch')),
    tree: {
      size: tree.get('size').number(),
      root: tree.get('root').hash(),
      currentAt: tree.get('currentAt').number(),
      ...readInclusion(tree),
    },
    files: files.map((file) => ({ name: file.get('name').text(), ...readInclusion(file) })),
  };
}
