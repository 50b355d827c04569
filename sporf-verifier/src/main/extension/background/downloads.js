// Firefox saves a download without showing it to a filter. So it is made to take one for text, and the extension saves
// the bytes once they have verified.

import { Cache } from '../../js/client/cache.js';
import { utf8 } from '../../js/wire/bytes.js';
import { withFields, without } from './fields.js';

/**
 * @import { Fields } from '../../js/http/exchange.js'
 * @import { Departure, Lines } from './gate.js'
 */

const DOCUMENTS = ['main_frame', 'sub_frame', 'object'];
const SHOWN = /^(text\/(html|plain|css|xml)|application\/(xhtml\+)?xml|image\/(png|jpeg|gif|webp|svg\+xml)) *(;|$)/i;
const SHOWN_AS_TEXT = /^(text|application)\/(javascript|([\w.-]+\+)?json) *(;|$)/i;
const BLOB_LIFE = 60_000;

/** When each URL got around its filter. @type {Cache<number>} */
const escaped = new Cache(256);

/**
 * Whether Firefox might save this response, where it should show it.
 *
 * @param {Departure} request
 * @param {Fields} fields that have verified
 */
export function isDownload({ type }, fields) {
  const isInline = /^inline *(;|$)/i.test(fields.get('content-disposition') ?? 'inline');
  const isShown = [SHOWN, SHOWN_AS_TEXT].some((types) => types.test(fields.get('content-type') ?? ''));
  return DOCUMENTS.includes(type) && !(isInline && isShown);
}

/**
 * Keeps a document in its tab. Without `nosniff`, a forged body could make a download of it.
 *
 * @param {Departure} request
 * @param {Fields} fields
 * @param {Lines} lines
 */
export function keepInTab(request, fields, lines) {
  if (!DOCUMENTS.includes(request.type)) {
    return lines;
  }
  const asText = isDownload(request, fields) || SHOWN_AS_TEXT.test(fields.get('content-type') ?? '');
  return withFields(without(lines, ['content-disposition']), {
    'x-content-type-options': 'nosniff',
    ...(asText && { 'content-type': 'text/plain; charset=utf-8' }),
  });
}

/**
 * @param {Departure} request
 * @param {Fields} fields
 * @param {Uint8Array<ArrayBuffer>} body that has verified
 * @returns the text that the tab shows in its place
 */
export async function save({ url, incognito }, fields, body) {
  const blob = URL.createObjectURL(new Blob([body]));
  setTimeout(() => URL.revokeObjectURL(blob), BLOB_LIFE);
  const filename = nameOf(url, fields.get('content-disposition') ?? '');
  const outcome = await browser.downloads.download({ url: blob, filename, incognito }).then(
    () => 'is among your downloads',
    (failure) => `was not saved: ${failure.message}`,
  );
  return utf8(`Sporf: ${filename} has verified, and ${outcome}.\n`);
}

/**
 * Deletes what Firefox has saved, or is about to, of a response that got around its filter. A link's `download`
 * attribute does that, and no extension can tell beforehand.
 *
 * @param {Departure} request
 */
export async function recall({ url, timeStamp }) {
  escaped.set(url, timeStamp);
  await Promise.all((await browser.downloads.search({ url })).map(deleteIfEscaped));
}

/** @param {browser.downloads.DownloadItem} download */
export async function deleteIfEscaped({ id, url, startTime }) {
  if (Date.parse(startTime) >= Math.floor(escaped.get(url) ?? Infinity)) {
    // Which of the two applies depends on whether it has finished.
    await browser.downloads.cancel(id).catch(() => {});
    await browser.downloads.removeFile(id).catch(() => {});
    await browser.downloads.erase({ id });
  }
}

/**
 * @param {string} url
 * @param {string} disposition
 */
function nameOf(url, disposition) {
  const [, encoded] = /filename\*=utf-8'[^']*'([^;\s]+)/i.exec(disposition) ?? [];
  const [, quoted, bare] = /filename=(?:"([^"]+)"|([^;\s]+))/i.exec(disposition) ?? [];
  const name = (encoded && decode(encoded)) ?? quoted ?? bare ?? decode(new URL(url).pathname.replace(/.*\//, ''));
  return name.replace(/[^\p{L}\p{N} ._()-]/gu, '_').replace(/^[. ]+|[. ]+$/g, '') || 'download';
}

/** @param {string} text */
function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
