import { MessageSignature } from '../http/message-signature.js';

/** @import { Exchange, Fields } from '../http/exchange.js' */

/** What verification reads beside the covered fields. A static file's proof covers its type. */
const READ = ['signature', 'signature-input', 'content-type'];

const CREDENTIALS = ['authorization', 'cookie', 'proxy-authorization', 'set-cookie'];

/**
 * The fields for a receipt, which is made to be passed on: only those that its verification reads. So it holds no salt,
 * no bound value, and nothing that only a second signature covers.
 *
 * @param {Exchange} exchange
 */
export function receiptFields({ request, response }) {
  const signature = MessageSignature.find(response.fields);
  return {
    request: pick(request.fields, (name) => signature?.covers(`"${name}";req`)),
    response: pick(response.fields, (name) => READ.includes(name) || signature?.covers(`"${name}"`)),
  };
}

/**
 * @param {Fields} fields
 * @param {(name: string) => boolean | undefined} isRead
 */
function pick(fields, isRead) {
  return Object.fromEntries([...fields].filter(([name]) => isRead(name) && !CREDENTIALS.includes(name)));
}
