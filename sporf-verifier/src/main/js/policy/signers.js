import { fileSignatureOf } from '../signer/file-signature.js';
import { parseSignerKey } from '../signer/signer-key.js';
import { parseKeyText, refuseUnknownFields } from './spelling.js';

/**
 * @import { LogEntry } from '../measurement/log-reader.js'
 * @import { JsonValue } from '../wire/json-value.js'
 */

/**
 * @param {readonly JsonValue[]} listed
 * @returns {(entry: LogEntry) => boolean} whether one of them has signed the entry's file
 */
export function readSigners(listed) {
  const signers = listed.map(readSigner);
  // The header's key id is no help: it comes from a certificate, which a policy does not hold.
  return (entry) => {
    const signature = fileSignatureOf(entry);
    return signature !== undefined && signers.some((hasMade) => hasMade(signature));
  };
}

/** @param {JsonValue} json */
function readSigner(json) {
  refuseUnknownFields(json, ['name', 'publicKey']);
  json.get('name').text(); // It is for people, but must be there.
  return json.get('publicKey').parse((text) => parseSignerKey(parseKeyText(text)));
}
