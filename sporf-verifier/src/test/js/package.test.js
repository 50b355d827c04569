import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { vector } from './vectors.js';

const PACKAGE = fileURLToPath(new URL('../../..', import.meta.url));

test('the packed tarball installs by itself, verifies a receipt and has types', async (t) => {
  const project = mkdtempSync(join(tmpdir(), 'sporf-package-'));
  t.after(() => rmSync(project, { recursive: true }));
  const run = (program, args, cwd = project) => execFileSync(program, args, { cwd, encoding: 'utf8' });

  const [{ filename }] = JSON.parse(run('npm', ['pack', '--json', '--silent', '--pack-destination', project], PACKAGE));
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  run('npm', ['install', '--offline', '--no-audit', '--no-fund', `./${filename}`]);
  assert.ok(existsSync(join(project, 'node_modules/sporf/LICENSE')));

  writeFileSync(
    join(project, 'use.ts'),
    `import { verifyReceipt } from 'sporf';
    export async function judge(receipt: string, policy: string): Promise<string> {
      return (await verifyReceipt(receipt, policy)).verdict;
    }`,
  );
  run(process.execPath, [join(PACKAGE, 'node_modules/typescript/bin/tsc'), '--strict', '--module', 'node20', 'use.ts']);
  const { judge } = await import(pathToFileURL(join(project, 'use.js')));
  assert.equal(await judge(vector('receipts/post-with-location'), vector('policy')), 'sealed');
});
