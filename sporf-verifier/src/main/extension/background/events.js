import { Inbox } from '../../js/stream/inbox.js';
import { Sequence } from '../../js/stream/sequence.js';
import { parseBlock } from '../../js/stream/wire.js';

/**
 * @import { SignedHead } from './head.js'
 * @import { Site } from './site.js'
 */

/**
 * A stream's blocks as they were on the wire, each once it is provisional. It returns only after the end marker.
 *
 * @param {Site} site
 * @param {SignedHead} head
 * @param {Response} response
 */
export async function* verifiedBlocks({ verifier, settings }, head, response) {
  const sequence = new Sequence(head.signed, head.key);
  const inbox = new Inbox(response, settings.maxBodySize);
  try {
    for (let isEnd = false; !isEnd; ) {
      const { bytes, arrival } = await inbox.next(head.provisional.maxAge);
      const block = parseBlock(bytes);
      const where = { ...head.where, leaf: block.leaf };
      yield { bytes, provisional: await verifier.prove(sequence.take(block), where, { arrival, status: 200 }) };
      isEnd = block.isEnd;
    }
  } finally {
    inbox.close();
  }
}
