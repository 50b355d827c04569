export { createSporf, SporfError } from './client/index.js';
export { verifyReceipt } from './verifier/receipt.js';
