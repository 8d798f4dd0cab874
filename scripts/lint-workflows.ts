// usage: npm run lint:workflows
// Uses the actionlint on the PATH, or takes one from conda-forge.
import path from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { cachedFolder } from './lib/cache.ts';
import { exitOnSetupProblem, SetupProblem } from './lib/setup-problem.ts';

const actionlint = await findActionlint().catch(exitOnSetupProblem);
const { failed } = await execa(actionlint, { stdio: 'inherit', reject: false });
if (failed) process.exit(1);
console.log('actionlint finds no fault in the workflows.');

async function findActionlint(): Promise<string> {
  const installed = await which('actionlint', { nothrow: true });
  return installed ?? path.join(await cachedFolder('actionlint', fetchActionlint), 'bin/actionlint');
}

async function fetchActionlint(folder: string): Promise<void> {
  const micromamba = await which('micromamba', { nothrow: true });
  if (!micromamba) throw new SetupProblem('Install actionlint, or micromamba, with which this can fetch it.');
  await execa({ stdio: 'inherit' })`${micromamba} create -y -q -p ${folder} -c conda-forge actionlint=1.7`;
}
