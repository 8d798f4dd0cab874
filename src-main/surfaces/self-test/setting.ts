import { existsSync, readFileSync } from 'node:fs';
import { release, type } from 'node:os';
import { installedFile, VERSION } from '../../system/installation.ts';

const OS_RELEASE = '/etc/os-release';

/** What a reader of the report has to know about where it was made. */
export function describeSetting(): string[] {
  const { electron, node } = process.versions;
  const runtime = electron ? `Electron ${electron} (Node ${node})` : `Node ${node}`;
  const kernel = `${type()} ${release()} ${process.arch}`;
  const user = process.geteuid?.() === 0 ? 'as root' : 'not as root';
  const system = [distribution(), kernel, user].filter(Boolean).join(', ');
  return [`Honk ${VERSION}, ${installation()}, on ${runtime}`, system];
}

function installation(): string {
  if (installedFile().endsWith('.asar')) return 'the packaged app';
  return existsSync(installedFile('src-main')) ? 'a checkout' : 'the npm package';
}

function distribution(): string | undefined {
  if (!existsSync(OS_RELEASE)) return undefined;
  return /^PRETTY_NAME="?([^"\n]+)/m.exec(readFileSync(OS_RELEASE, 'utf8'))?.[1];
}
