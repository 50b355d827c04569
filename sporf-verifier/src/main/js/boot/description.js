/**
 * @import { Bytes } from '../wire/bytes.js'
 * @import { BootEvent } from './boot-log.js'
 */

const TAGGED = 6;
const IPL = 0xd;
const APPLICATION = 0x80000003;
const DEVICE_PATH_AT = 32;

/**
 * A character for each byte.
 *
 * @param {Bytes} bytes
 */
export function textOf(bytes) {
  return bytes.reduce((text, byte) => text + String.fromCharCode(byte), '');
}

/**
 * What the log calls an event, for people: a path or a command. Empty if it has no such text.
 *
 * @param {BootEvent} event
 */
export function descriptionOf({ type, data }) {
  const text = type === APPLICATION ? pathOf(data) : textOf(data.subarray(type === TAGGED ? 8 : 0));
  // Without its zero bytes, UTF-16 reads as ASCII.
  const plain = text.replaceAll('\0', '');
  return type === IPL || !/[^\t\n -~]/.test(plain) ? plain : '';
}

/** @param {Bytes} data */
function pathOf(data) {
  let path = '';
  for (let at = DEVICE_PATH_AT, length; at + 4 <= data.length; at += length) {
    length = data[at + 2] + 256 * data[at + 3];
    if (length < 4 || length > data.length - at) {
      break;
    }
    path += data[at] === 4 && data[at + 1] === 4 ? textOf(data.subarray(at + 4, at + length)) : '';
  }
  return path;
}
