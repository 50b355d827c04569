import { latin1 } from '../wire/bytes.js';
import { malformed, within } from '../wire/rejection.js';
import { printable } from '../wire/text.js';
import { valueIn } from './component.js';
import { bytesOf, parseDictionary, serialize } from './structured-fields.js';

/**
 * @import { Component } from './component.js'
 * @import { Exchange, Fields } from './exchange.js'
 * @import { Item, Member } from './structured-fields.js'
 */

const LABEL = 'sporf';
const RESPONSE_TAG = '"sporf-1"';
const STREAM_TAG = '"sporf-stream-1"';

export const KEY_ID = /^[0-9a-f]{32}\.[0-9]+$/;

/** A response's RFC 9421 signature with Sporf's label and tag, not yet checked. */
export class MessageSignature {
  #input;

  /**
   * The signature, if the response has one.
   *
   * @param {Fields} fields
   * @param {boolean} [isStream] neither tag stands in for the other
   */
  static find(fields, isStream) {
    const inputs = fields.get('signature-input');
    const signatures = fields.get('signature');
    if (inputs === undefined || signatures === undefined) {
      return undefined;
    }
    const input = within('Signature-Input', () => parseDictionary(inputs)).get(LABEL);
    const signature = within('Signature', () => parseDictionary(signatures)).get(LABEL);
    const tag = isStream ? STREAM_TAG : RESPONSE_TAG;
    return signature && input?.parameters.get('tag')?.text === tag ? new MessageSignature(input, signature) : undefined;
  }

  /**
   * @param {Member} input
   * @param {Member} signature
   */
  constructor(input, signature) {
    this.#input = input;
    /** In the order in which they are signed. */
    this.components = readComponents(input);
    /** In Unix seconds. */
    this.created = readCreated(input);
    this.keyId = readKeyId(input);
    this.value = within('Signature', () => bytesOf(signature));
  }

  /** @param {string} component as it stands in `Signature-Input` */
  covers(component) {
    return this.components.some(({ text }) => text === component);
  }

  /**
   * Whether it states an `alg` other than this one.
   *
   * @param {string} alg
   */
  contradicts(alg) {
    const stated = this.#input.parameters.get('alg');
    return stated !== undefined && !(stated.type === 'string' && stated.value === alg);
  }

  /**
   * The signature base, in the bytes that its values had on the wire.
   *
   * @param {Exchange} exchange
   */
  base(exchange) {
    const lines = this.components.map((component) => `${component.text}: ${valueIn(component, exchange)}\n`);
    return latin1(`${lines.join('')}"@signature-params": ${serialize(this.#input)}`);
  }
}

/** @param {Member} input */
function readComponents(input) {
  if (!('items' in input)) {
    throw malformedInput('expected a list of components');
  }
  const seen = new Set();
  return input.items.map((item) => {
    const component = readComponent(item);
    const identity = identityOf(item);
    if (seen.has(identity)) {
      throw malformedInput(`${printable(component.text)} is repeated`);
    }
    seen.add(identity);
    return component;
  });
}

/**
 * @param {Item} item
 * @returns {Component}
 */
function readComponent(item) {
  if (item.value.type !== 'string') {
    throw malformedInput("expected a component's name in quotes");
  }
  const name = item.value.value;
  const text = serialize(item);
  if (item.parameters.size === 0) {
    return { name, text, of: 'response' };
  }
  return { name, text, of: text === `${item.value.text};req` ? 'request' : undefined };
}

/**
 * The order of a component's parameters does not count. How many places a decimal was written with does.
 *
 * @param {Item} item
 */
function identityOf({ value, parameters }) {
  const spelt = Array.from(parameters, ([key, item]) => `;${key}=${item.text} ${'places' in item ? item.places : ''}`);
  return value.text + spelt.sort().join('');
}

/** @param {Member} input */
function readCreated(input) {
  const created = input.parameters.get('created');
  if (created?.type !== 'integer') {
    throw malformedInput('expected "created", in whole seconds');
  }
  return created.value;
}

/** @param {Member} input */
function readKeyId(input) {
  const keyId = input.parameters.get('keyid');
  if (keyId?.type !== 'string' || !KEY_ID.test(keyId.value)) {
    throw malformedInput('expected a "keyid" of the form <run>.<digits>');
  }
  return keyId.value;
}

/** @param {string} problem */
function malformedInput(problem) {
  return malformed(`Signature-Input: ${problem}`);
}
