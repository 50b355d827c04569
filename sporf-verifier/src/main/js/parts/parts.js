/**
 * What a plain fetch does not need. The build makes a file of each, and has `pinned.js` load it in place of `import()`.
 * That may fail with an `Outage`, and is tried again by the next call.
 */
export const parts = {
  boot: () => import('../verifier/boot.js'),
  files: () => import('../blocks/attested-file.js'),
  issuers: () => import('../verifier/certificate.js'),
  puzzles: () => import('../puzzle/solving.js'),
  receipts: () => import('../verifier/receipt.js'),
  schemes: () => import('../scheme/scheme.js'),
  signers: () => import('../policy/signers.js'),
  sources: () => import('../sources/relayed.js'),
  static: () => import('../client/static-files.js'),
  streams: () => import('../stream/connector.js'),
};
