import { randomBytes } from 'node:crypto';
import { hash, join, str, u64 } from '../client/host.js';
import { API, stage, watch } from '../client/stage.js';

/** The server's end of one connection. */
export class Feed {
  #site;
  #id = randomBytes(32);
  #head;
  #next = 0;
  #body;
  /** Whether the client has hung up. */
  left = false;

  constructor(site, request, { lost = false } = {}) {
    const field = `id=:${this.#id.toString('base64')}:, next=0${lost ? ', lost' : ''}`;
    const headers = { 'content-type': 'text/event-stream', 'sporf-stream': field };
    const source = { start: (body) => (this.#body = body), cancel: () => (this.left = true) };
    this.#site = site;
    this.#head = site.signHead(request, headers, { tag: 'sporf-stream-1' });
    this.request = request;
    this.response = new Response(new ReadableStream(source), { headers });
  }

  /** Signs the next block, and does not send it. */
  block(content) {
    const seq = this.#next++;
    const baseAt = (created) => join(str('sporf-event-1'), this.#id, u64(seq), u64(created), hash(content));
    return `${content}sporf: seq=${seq}, ${this.#site.signBlock(baseAt)}\n\n`;
  }

  write(bytes) {
    this.#body.enqueue(Buffer.from(bytes));
  }

  send(...contents) {
    contents.forEach((content) => this.write(this.block(content)));
  }

  end() {
    const baseAt = (created) => join(str('sporf-end-1'), hash(this.#head), u64(this.#next), u64(created));
    this.write(`sporf: seq=${this.#next}, ${this.#site.signBlock(baseAt)}, end\n\n`);
  }

  cut() {
    this.#body.close();
  }

  fail() {
    this.#body.error(new TypeError('network error'));
  }
}

/** A subscription to a site that answers with feeds. `seen` is what it fires, in short. */
export async function subscribed(t, { options, init, prepare } = {}) {
  const staged = stage(t, options);
  const { site, sporf, time } = staged;
  const [feeds, seen, events] = [[], [], []];
  const serve = (how) => (site.on.api = (request) => feeds[feeds.push(new Feed(site, request, how)) - 1].response);
  serve();
  await prepare?.(staged);
  const stream = sporf.subscribe(API, typeof init === 'function' ? await init(staged) : init);
  stream.onopen = ({ lost }) => seen.push(lost ? 'open, lost' : 'open');
  stream.onerror = ({ error }) => seen.push(error.verdict?.reason ?? error.kind);
  stream.onmessage = (event) => {
    seen.push(event.data);
    events.push(event);
  };
  const closed = watch(stream.closed);
  await time.pass();
  return { ...staged, stream, feeds, seen, events, closed, serve };
}
