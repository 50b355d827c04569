import { Lane } from './lane.js';
import { Passage } from './passage.js';
import { isPolicyRequest, isProofRequest, screenPolicy, screenProof } from './proof-resource.js';
import { blankOut, screenBlank } from './sweep.js';

/**
 * @import { Site } from './site.js'
 * @import { Sites } from './sites.js'
 * @import { Tabs } from './tabs.js'
 */

/**
 * @typedef {browser.webRequest._OnBeforeRequestDetails} Departure
 * @typedef {browser.webRequest._OnHeadersReceivedDetails} Arrival
 * @typedef {browser.webRequest.HttpHeaders} Lines
 * @typedef {browser.webRequest.BlockingResponse} Ruling
 */

/**
 * The present hop of a request that has been to a site with a policy.
 *
 * @typedef {object} Hop
 * @property {string[]} added the fields that the request got here, which a redirect would inherit
 * @property {Passage} [passage] if its response is to be verified
 * @property {(lines: Lines) => Ruling} [screen] if it is not
 * @property {(() => void)[]} [listening]
 */

const CANCEL = { cancel: true };

/**
 * Sees every request, and never waits for the network: see {@link Lane}. Firefox lets a request through if a listener
 * throws, so none of these does.
 */
export class Gate {
  #sites;
  #tabs;
  #outward = new Lane();
  /** For requests that wait for seals, which would hold up any read in their batch. */
  #holding = new Lane();
  #inward = new Lane();
  /** @type {Map<string, Hop>} */
  #hops = new Map();

  /**
   * @param {Sites} sites
   * @param {Tabs} tabs
   */
  constructor(sites, tabs) {
    this.#sites = sites;
    this.#tabs = tabs;
  }

  /** @param {Departure} request */
  depart(request) {
    return failClosed(async () => {
      await this.#sites.loaded;
      const site = this.#sites.of(request.url);
      const before = this.#hops.get(request.requestId);
      if (!site && !before) {
        return {};
      }
      before?.passage?.giveWay();
      this.end(request.requestId);
      /** @type {Hop} */
      const hop = { added: before?.added ?? [] };
      this.#hops.set(request.requestId, hop);
      return site ? this.#route(hop, site, request, before) : {};
    });
  }

  /** @param {browser.webRequest._OnBeforeSendHeadersDetails} request */
  send({ requestId, requestHeaders = [] }) {
    const hop = this.#hops.get(requestId);
    return hop && !hop.passage ? { requestHeaders: ownLines(hop, requestHeaders) } : {};
  }

  /** @param {Arrival} arrival */
  receive({ requestId, url, responseHeaders = [] }) {
    return failClosed(async () => {
      await this.#sites.loaded;
      const hop = this.#hops.get(requestId);
      // Otherwise it left before there was a policy, or a service worker or a cache has answered.
      const isInHand = hop?.passage?.wasSent ?? false;
      return hop?.screen?.(responseHeaders) ?? (!isInHand && this.#sites.of(url)?.blocks ? CANCEL : {});
    });
  }

  /**
   * @param {string} requestId
   * @param {string} [error]
   */
  end(requestId, error) {
    const hop = this.#hops.get(requestId);
    hop?.passage?.end(error);
    hop?.listening?.forEach((stop) => stop());
    this.#hops.delete(requestId);
  }

  /**
   * @param {Hop} hop
   * @param {Site} site
   * @param {Departure} request
   * @param {Hop} [before] that redirected here
   */
  async #route(hop, site, request, before) {
    if (site.sweep.owns(request)) {
      blankOut(request);
      hop.screen = screenBlank;
    } else if (isProofRequest(request)) {
      hop.screen = screenProof;
    } else if (isPolicyRequest(request)) {
      hop.screen = screenPolicy;
    } else {
      const page = this.#tabs.pageOf(site, request, before?.passage?.page);
      hop.passage = new Passage(site, page, request, this.#tabs.get(request.tabId));
      const [ruling] = await Promise.all([hop.passage.depart(), this.#follow(hop, hop.passage, request)]);
      return ruling;
    }
    return {};
  }

  /**
   * @param {Hop} hop
   * @param {Passage} passage
   * @param {Departure} request
   */
  async #follow(hop, passage, request) {
    /** @param {Lines} lines */
    const send = async (lines) => {
      const own = ownLines(hop, lines);
      const ruling = await passage.send(own);
      hop.added = (ruling.requestHeaders ?? []).filter((line) => !own.includes(line)).map(({ name }) => name);
      return ruling;
    };
    const outward = passage.mayChangeState ? this.#holding : this.#outward;
    hop.listening = await Promise.all([
      outward.listen('onBeforeSendHeaders', request, (sent) => failClosed(() => send(sent.requestHeaders))),
      this.#inward.listen('onHeadersReceived', request, (arrival) => failClosed(() => passage.receive(arrival))),
    ]);
    if (this.#hops.get(request.requestId) !== hop) {
      hop.listening.forEach((stop) => stop()); // It has ended meanwhile.
    }
  }
}

/**
 * @param {Hop} hop
 * @param {Lines} lines
 */
function ownLines({ added }, lines) {
  return lines.filter(({ name }) => !added.includes(name.toLowerCase()));
}

/** @param {() => Promise<Ruling>} rule */
function failClosed(rule) {
  return rule().catch((failure) => {
    console.error('sporf: a request was cancelled', failure);
    return CANCEL;
  });
}
