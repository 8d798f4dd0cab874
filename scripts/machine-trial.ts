// usage: npm run test:machine [-- ARGUMENTS FOR PLAYWRIGHT]
// Boots a throw-away Debian with a kernel, systemd and polkit of its own, and runs e2e/machine against it.
import { cpSync, mkdirSync } from 'node:fs';
import { execa } from 'execa';
import { withTemporaryFolder } from '../src-main/system/temporary-folder.ts';
import { buildEverything } from './lib/build.ts';
import { buildDeb } from './lib/deb.ts';
import { buildPackages, UNPACKED } from './lib/packaging.ts';
import { installDebianPackages, missingPrograms } from './lib/system-packages.ts';
import { ensureImage } from './machine/image.ts';
import { startMachine } from './machine/qemu.ts';

const PACKAGES = ['mmdebstrap', 'debian-archive-keyring', 'qemu-system-x86', 'e2fsprogs', 'openssh-client'];
const PROGRAMS = ['mmdebstrap', 'qemu-system-x86_64', 'mke2fs', 'ssh', 'dpkg-deb', 'setpriv'];
const CONSOLE_LOG = 'test-results/machine-console.log';

const isSuitable = process.platform === 'linux' && process.arch === 'x64' && process.getuid?.() === 0;
if (!isSuitable) fail('NOT RUN: this needs root, on Linux for x86-64.');
await installDebianPackages(PACKAGES);
const missing = await missingPrograms(PROGRAMS);
if (missing.length > 0) fail(`NOT RUN: this needs ${missing.join(', ')}.`);

const image = await ensureImage().catch((error: Error) =>
  fail(`NOT RUN: no image could be made. ${error.message}`),
);
await buildEverything();
await buildPackages(['dir']);
const hasPassed = await withTemporaryFolder('machine', runTrial);
if (!hasPassed) fail(`The machine failed its trial. Its console is in ${CONSOLE_LOG}.`);
// electron-builder leaves handles open.
process.exit(0);

async function runTrial(folder: string): Promise<boolean> {
  const payload = `${folder}/payload`;
  cpSync('e2e/machine/payload', payload, { recursive: true });
  // Honk knows an agent by its name.
  cpSync('e2e/fixtures/leakers/leaker.py', `${payload}/gemini`);
  await buildDeb(UNPACKED, payload, 'none');

  mkdirSync('test-results', { recursive: true });
  const { qemu } = await startMachine(image, folder, CONSOLE_LOG);
  const tests = execa('playwright', ['test', '--project=machine', ...process.argv.slice(2)], {
    stdio: 'inherit',
    env: { HONK_TEST_MACHINE: `${folder}/ssh_config` },
    preferLocal: true,
    reject: false,
  });
  // Ctrl-C reaches both programs too. This process stays, to remove the folder.
  process.on('SIGINT', () => {});
  await Promise.race([tests, qemu]);
  tests.kill('SIGINT');
  qemu.kill();
  await qemu;
  return !(await tests).failed;
}

function fail(message: string): never {
  console.error(`\n!!! ${message}`);
  process.exit(1);
}
