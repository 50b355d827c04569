import { readBody } from '../../js/client/body.js';
import { messageOf, Outage } from '../../js/client/error.js';
import { pause } from '../../js/client/waiting.js';
import { isBodiless } from '../../js/http/exchange.js';
import { parseTarget } from '../../js/http/target.js';
import { checkDigest } from '../../js/verifier/signed-exchange.js';
import { Rejection } from '../../js/wire/rejection.js';
import { Credentials } from './credentials.js';
import { isDownload, keepInTab, recall, save } from './downloads.js';
import { Entry } from './entry.js';
import { verifiedBlocks } from './events.js';
import { cookiesOf, fieldsOf } from './fields.js';
import { responseOf, screen, unstored, verifyHead } from './head.js';
import { bind } from './outgoing.js';
import { Withheld } from './withheld.js';

/**
 * @import { Fields } from '../../js/http/exchange.js'
 * @import { Arrival, Departure, Lines, Ruling } from './gate.js'
 * @import { SignedHead, StaticHead } from './head.js'
 * @import { Page } from './page.js'
 * @import { Head } from './signed-fields.js'
 * @import { Site } from './site.js'
 * @import { Asked } from './subjects.js'
 */

const SAFE_METHODS = ['GET', 'HEAD', 'OPTIONS'];
const REDIRECTS = [301, 302, 303, 307, 308];
const NEVER = new AbortController().signal;

/** How long Firefox may take to say that it broke a request off. */
const ENDING_MILLIS = 1000;

/** One request and its response, from before it is sent until its body is released. */
export class Passage {
  #site;
  #request;
  #sender;
  #entry;
  /** @type {Withheld | undefined} */
  #body;
  /** Once the request has been let go. @type {Fields | undefined} */
  #sentFields;
  /** @type {Asked | undefined} */
  #asked;
  /** With Firefox's error, if there is one. @type {PromiseWithResolvers<string | undefined>} */
  #ended = Promise.withResolvers();
  /** Whether the user or the page no longer wants it. */
  #isAborted = false;

  /**
   * @param {Site} site
   * @param {Page} page that the response belongs to
   * @param {Departure} request
   * @param {Page} [sender] what the tab shows now
   */
  constructor(site, page, request, sender) {
    this.#site = site;
    this.page = page;
    this.#request = request;
    this.#sender = sender?.site === site ? sender : undefined;
    this.#entry = new Entry(page, request);
  }

  get wasSent() {
    return this.#sentFields !== undefined;
  }

  get mayChangeState() {
    return !SAFE_METHODS.includes(this.#request.method);
  }

  /** @returns {Promise<Ruling>} */
  async depart() {
    const site = this.#site;
    const { type, requestId } = this.#request;
    try {
      await site.purged;
      if (type === 'websocket') {
        throw new Outage('a WebSocket cannot be verified');
      }
      this.#body = new Withheld(requestId, site.blocks);
      this.#ended.promise.then(await site.verifier.expect(new Request(site.origin)));
      return {};
    } catch (failure) {
      return this.#refuse(failure);
    }
  }

  /**
   * @param {Lines} lines
   * @returns {Promise<Ruling>}
   */
  async send(lines) {
    try {
      if (fieldsOf(lines).has('service-worker')) {
        this.#entry.isVital = false;
        throw new Outage('a service worker would answer in place of the server, unverified');
      } else if (this.#site.blocks) {
        await this.#hold();
      }
      const requestHeaders = await bind(lines, this.#request, this.#site.exempt);
      const { pathname, search } = new URL(this.#request.url);
      this.#asked = this.page.subjects.ask(pathname + search, this.mayChangeState, Credentials.of(fieldsOf(lines)));
      this.#sentFields = fieldsOf(requestHeaders);
      return { requestHeaders };
    } catch (failure) {
      return this.#refuse(failure);
    }
  }

  /**
   * @param {Arrival} arrival
   * @returns {Promise<Ruling>}
   */
  async receive({ statusCode, responseHeaders = [] }) {
    const body = this.#body;
    if (!body || !this.#sentFields) {
      return { cancel: this.#site.blocks }; // It was refused on its way out.
    }
    const exchange = headOf(this.#request, this.#sentFields, statusCode, responseHeaders);
    this.#entry.arrive(exchange);
    const admitting = this.#admit(exchange, body);
    if (!this.#site.blocks) {
      admitting.catch((failure) => this.#refuse(failure));
      return { responseHeaders: unstored(responseHeaders) };
    }
    return admitting.then(
      (head) => {
        const lines = screen(responseHeaders, head);
        const { fields } = exchange.response;
        // Firefox would keep a redirect's changed type for the next hop.
        return { responseHeaders: isHeadOnly(exchange) ? lines : keepInTab(this.#request, fields, lines) };
      },
      (failure) => this.#refuse(failure),
    );
  }

  /** @param {string} [error] */
  end(error) {
    this.#isAborted = /ABORT|CANCEL/.test(error ?? '');
    this.#ended.resolve(error);
  }

  /** The request goes on as another hop. */
  giveWay() {
    this.#body?.giveWay();
    this.end();
  }

  async #hold() {
    if (this.#request.type === 'main_frame') {
      await this.#site.sweep.before(this.#request);
    }
    try {
      if (this.mayChangeState) {
        await this.#site.untilSealed();
        this.#sender?.requireNoLostSeal();
      }
    } catch (failure) {
      throw new Outage(`it was not sent, since an earlier response is not sealed (${messageOf(failure)})`);
    }
  }

  /**
   * Verifies the head, and sets the body's verification going.
   *
   * @param {Head} exchange
   * @param {Withheld} body
   */
  async #admit(exchange, body) {
    const arrival = Date.now();
    const head = await verifyHead(this.#site, this.#request.url, exchange, arrival);
    if (body.failure && this.#site.blocks) {
      throw body.failure;
    } else if (head.signed) {
      const asked = /** @type {Asked} */ (this.#asked);
      this.page.subjects.check(asked, exchange.response.status, exchange.cookies, head.provisional.details.subject);
      this.#entry.passHead(head);
    }
    if (isHeadOnly(exchange)) {
      this.#entry.complete(); // Its body is verified only if Firefox wants it.
    }
    const relaying =
      head.signed && exchange.isStream ? this.#relayStream(head, body) : this.#relay(exchange, head, body, arrival);
    relaying.then(
      () => body.close(),
      (failure) => this.#failBody(failure, exchange, body),
    );
    return head;
  }

  /**
   * @param {Head} exchange
   * @param {SignedHead | StaticHead} head
   * @param {Withheld} withheld
   * @param {number} arrival
   */
  async #relay(exchange, head, withheld, arrival) {
    const site = this.#site;
    const body = await readBody(withheld.response, site.settings.maxBodySize, "the response's body", NEVER);
    if (head.signed) {
      await checkDigest({ ...exchange, response: { ...exchange.response, body } });
    } else {
      const request = new Request(site.origin + exchange.request.target.path);
      const file = { request, response: responseOf(exchange), body, arrival };
      this.#entry.passFile(await (await site.staticBatches()).verify(file));
    }
    this.#entry.complete(body);
    const { fields } = exchange.response;
    const isSaved = site.blocks && body.length > 0 && isDownload(this.#request, fields);
    withheld.release(isSaved ? await save(this.#request, fields, body) : body);
  }

  /**
   * A stream that fails is cut, which its reader sees.
   *
   * @param {SignedHead} head
   * @param {Withheld} body
   */
  async #relayStream(head, body) {
    this.#entry.complete();
    try {
      for await (const { bytes, provisional } of verifiedBlocks(this.#site, head, body.response)) {
        this.#entry.pursue(provisional);
        body.release(bytes);
      }
    } catch (failure) {
      if (failure instanceof Rejection) {
        this.#entry.fail(failure);
      }
    }
  }

  /**
   * The head is out, and Firefox cannot fail a request after that: its reader would take an empty body for the real
   * one. So the page goes first. A short body looks the same whether its reader gave up or someone cut it, so it is
   * only left without an end.
   *
   * @param {unknown} failure
   * @param {Head} exchange
   * @param {Withheld} body
   */
  async #failBody(failure, exchange, body) {
    if (body.failure && isHeadOnly(exchange)) {
      return;
    } else if (body.failure && this.#site.blocks) {
      await recall(this.#request);
    }
    const error = await Promise.race([this.#ended.promise, pause(ENDING_MILLIS)]);
    const mayBeAbandoned = !error && !body.failure && this.#request.type !== 'main_frame' && isShort(exchange, body);
    if (mayBeAbandoned && this.page.park(body)) {
      this.#entry.cut();
      return;
    }
    this.#entry.isVital ||= this.#request.type === 'xmlhttprequest';
    await this.#report(error ? new Outage(`the connection failed (${error})`) : failure);
    if (!this.#entry.isVital || this.#isAborted || !this.page.park(body)) {
      body.close();
    }
  }

  /**
   * @param {unknown} failure
   * @returns {Ruling}
   */
  #refuse(failure) {
    this.#body?.close();
    this.#report(failure);
    return { cancel: this.#site.blocks };
  }

  /** @param {unknown} failure */
  async #report(failure) {
    await (this.#isAborted ? this.#entry.withdraw() : this.#entry.fail(failure));
  }
}

/**
 * @param {Departure} request
 * @param {Fields} sent
 * @param {number} status
 * @param {Lines} lines
 * @returns {Head}
 */
function headOf({ method, url }, sent, status, lines) {
  const fields = fieldsOf(lines);
  return {
    request: { method, target: parseTarget(url), fields: sent },
    response: { status, fields, body: new Uint8Array() },
    cookies: cookiesOf(lines),
    isStream: fields.has('sporf-stream'),
  };
}

/** @param {Head} head */
function isHeadOnly(head) {
  return isBodiless(head) || (REDIRECTS.includes(head.response.status) && head.response.fields.has('location'));
}

/**
 * @param {Head} head
 * @param {Withheld} body
 */
function isShort({ response: { fields } }, { length }) {
  return length === 0 || (!fields.has('content-encoding') && length < Number(fields.get('content-length')));
}
