// The protocol's terms, for people.

const NOT_ALLOWED = 'The server is in a state that your policy does not allow. It may have been updated, or broken into.';

/** @type {Record<string, string | undefined>} */
const MEANINGS = {
  unsigned: 'A response came with no proof of where it is from.',
  stale: "A response was too old: it was replayed, or this device's clock is wrong.",
  'bad-signature': 'A response was changed on its way, or was made for another request.',
  'digest-mismatch': 'A response was changed on its way.',
  'not-covered': 'A part of a response was not signed.',
  'not-included': 'A response is not what the server attested.',
  'unknown-machine': 'A response came from a machine that your policy does not know.',
  revoked: 'A response rests on a key that your policy has revoked.',
  'wrong-origin': 'A response came from a machine that may not speak for this site.',
  'wrong-release': 'The server runs another release than you asked for.',
  'source-missing': 'A response does not show a back end that it should have been made from.',
  'source-rejected': 'A response was made from a back end that failed verification.',
  'wrong-request': 'A request was changed on its way to the server.',
  'wrong-subject': 'A response was made for another user than you signed in as, or your credentials were changed on their way.',
  'pcr-not-allowed': NOT_ALLOWED,
  'measurement-not-allowed': NOT_ALLOWED,
  'measurement-missing': NOT_ALLOWED,
  unreachable: 'The server cannot be reached.',
  unavailable: 'Something could not be verified. That is no verdict on the server.',
  expired: 'The server no longer has the proof of a response.',
};

export const STATES = {
  sealed: 'The server was in an allowed state after it made these responses.',
  provisional: 'The server was lately in an allowed state. A seal is on its way.',
  unavailable: 'A seal has not come yet.',
  rejected: 'A response failed verification.',
};

export const ROOTS = {
  'confidential-vm': 'The TPM inside a confidential VM',
  tpm: 'A certified TPM',
  'first-use': 'A key taken on trust',
  software: 'Software, which proves nothing about hardware',
};

export const MEASURED = {
  image: 'The whole image that it booted',
  kernel: 'By the kernel',
  self: 'By the application itself',
  none: 'Nothing',
};

/** @param {string} reason */
export function meaningOf(reason) {
  return MEANINGS[reason] ?? STATES.rejected;
}
