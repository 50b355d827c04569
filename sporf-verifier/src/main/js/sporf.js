export { verifyReceipt } from './verifier/receipt.js';
