import path from 'node:path';
import { baseName, readInvocation } from '../../../core/processes/invocation.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Program } from '../../../core/processes/programs.ts';
import { resolveUntrustedPath } from '../../../system/untrusted-file.ts';
import { readBundleVersion, readPackage } from './manifests.ts';

/** Deeper than any package keeps its scripts, and a bound on the files that are tried. */
const MAX_FOLDERS = 16;
const JAVASCRIPT_RUNTIMES = /^(node|nodejs|bun|deno|electron)$/i;
/** Where an Electron app keeps modules that have native code, within its resources. */
const ELECTRON_MODULES = [
  'app.asar.unpacked/node_modules',
  'app/node_modules.asar.unpacked',
  'app/node_modules',
];
/** As in `tmux/3.4/`, `claude/versions/2.1.0` and `HASH-tmux-3.4/`. A Homebrew revision (`_1`) is left out. */
const VERSIONED_FOLDER =
  /\/([^/]+?)(?:\/versions\/|\/|-)v?(\d+(?:\.\d+)+[a-z]?(?:-[a-z]+\.?\d*)?)(?:_\d+)?(?=\/|$)/g;

export type Version =
  | { number: string; source: 'package.json'; packageName: string }
  | { number: string; source: 'Info.plist' | 'install path' };

/** Which release of a program this is, going by its files. The program is never run. */
export interface Provenance {
  version: Version | null;
  /** The version of the `node-pty` that is installed with it. */
  nodePty: string | null;
}

type Launch = Pick<ObservedProcess, 'executable' | 'argv' | 'folder'>;
type Label = Pick<Program, 'name' | 'desktopApp'>;

export async function readProvenance(subject: Launch, label: Label, home: string): Promise<Provenance> {
  const file = await findMainFile(subject);
  if (!file) return { version: null, nodePty: null };

  const { script, argv0 } = readInvocation(subject);
  const isJavaScript = script !== null && JAVASCRIPT_RUNTIMES.test(baseName(subject.executable ?? argv0));
  // Above any other program, a package.json or node_modules is someone else's.
  const folders = isJavaScript || file.includes('/node_modules/') ? foldersAbove(file) : [];
  // A stray package.json in the home folder is common, and is no program's.
  const packageFolders = folders.filter((folder) => !`${home}/`.startsWith(path.join(folder, '/')));
  const bundle = findBundle(file, label);
  const resources = bundle ? `${bundle}/Contents/Resources` : path.join(path.dirname(file), 'resources');
  const moduleFolders = [
    ...folders.map((folder) => path.join(folder, 'node_modules')),
    ...ELECTRON_MODULES.map((folder) => path.join(resources, folder)),
  ];
  return {
    version:
      (await packageVersion(packageFolders)) ?? (await bundleVersion(bundle)) ?? pathVersion(file, label),
    nodePty: await nodePtyVersion(moduleFolders),
  };
}

/** Null for an interpreter whose title has overwritten its script, since its own version is not the program's. */
async function findMainFile(subject: Launch): Promise<string | null> {
  const { script, executable, programArguments } = readInvocation(subject);
  const file = script ?? (programArguments === null ? null : executable);
  if (file === null) return null;
  if (path.isAbsolute(file)) return resolveUntrustedPath(file);
  return subject.folder === null ? null : resolveUntrustedPath(path.join(subject.folder, file));
}

/** Nearest first. */
function foldersAbove(file: string): string[] {
  const folders: string[] = [];
  for (let folder = path.dirname(file); folder !== '/'; folder = path.dirname(folder)) folders.push(folder);
  return folders.slice(0, MAX_FOLDERS);
}

function findBundle(file: string, { desktopApp }: Label): string | null {
  const start = desktopApp === null ? -1 : file.indexOf(`/${desktopApp}/Contents/`);
  return start === -1 ? null : `${file.slice(0, start)}/${desktopApp}`;
}

async function packageVersion(folders: string[]): Promise<Version | null> {
  for (const folder of folders) {
    // What lies above is the project that installed the package.
    if (path.basename(folder) === 'node_modules') break;
    const found = await readPackage(folder);
    if (found) return { number: found.version, source: 'package.json', packageName: found.name };
  }
  return null;
}

async function bundleVersion(bundle: string | null): Promise<Version | null> {
  const number = bundle && (await readBundleVersion(bundle));
  return number ? { number, source: 'Info.plist' } : null;
}

/** Only a folder that is named after the program counts: in `python/3.12.1/bin/aider` the version is Python's. */
function pathVersion(file: string, { name }: Label): Version | null {
  const folders = [...file.matchAll(VERSIONED_FOLDER)];
  const own = folders.findLast(([, folder]) =>
    `-${folder}-`.toLowerCase().includes(`-${name.toLowerCase()}-`),
  );
  const number = own?.[2];
  return number ? { number, source: 'install path' } : null;
}

/** The nearest is the one that Node would load. */
async function nodePtyVersion(moduleFolders: string[]): Promise<string | null> {
  for (const folder of moduleFolders) {
    const found = await readPackage(path.join(folder, 'node-pty'));
    // A fork may be installed under this name, and has version numbers of its own.
    if (found) return found.name === 'node-pty' ? found.version : null;
  }
  return null;
}
