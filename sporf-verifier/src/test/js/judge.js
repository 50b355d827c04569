// For the Java tests: reads a line with a receipt's and a policy's text, and answers with a line that holds the verdict.

import { createInterface } from 'node:readline';
import { verifyReceipt } from '../../main/js/sporf.js';

for await (const line of createInterface({ input: process.stdin })) {
  const { receipt, policy } = JSON.parse(line);
  const judging = verifyReceipt(receipt, policy, { until: 'provisional' });
  const verdict = await judging.catch((error) => ({ verdict: error.name, detail: error.stack }));
  console.log(JSON.stringify(verdict));
}
