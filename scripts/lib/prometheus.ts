import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { cachedFolder } from './cache.ts';

const PROGRAMS = 'usr/bin';

/** The folder that has `prometheus` and `promtool`. Throws, saying what to do, when there is none. */
export async function findPrometheus(): Promise<string> {
  const installed = await which('prometheus', { nothrow: true });
  if (installed && existsSync(path.join(path.dirname(installed), 'promtool'))) return path.dirname(installed);
  if (!existsSync('/usr/bin/apt-get')) throw new Error('Put prometheus and promtool on your PATH.');
  return path.join(await cachedFolder('prometheus', fetchPrometheus), PROGRAMS);
}

async function fetchPrometheus(folder: string): Promise<void> {
  mkdirSync(folder);
  await unpack('prometheus', folder);
  // Newer releases of Debian have it in a package of its own.
  if (!existsSync(path.join(folder, PROGRAMS, 'promtool'))) await unpack('promtool', folder);
}

/** Not installed, since Debian's package would start a service that listens on every interface. */
async function unpack(name: string, folder: string): Promise<void> {
  const run = execa({ cwd: folder });
  await run`apt-get download ${name}`.catch((cause: Error & { stderr?: string }) => {
    throw new Error(`${name} could not be downloaded; try sudo apt-get update. ${cause.stderr}`, { cause });
  });
  for (const archive of readdirSync(folder).filter((file) => file.endsWith('.deb'))) {
    await run`dpkg-deb --extract ${archive} .`;
    rmSync(path.join(folder, archive));
  }
}
