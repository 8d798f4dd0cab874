import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Plugin } from 'vite';

/** The last `node_modules` of a path, since packages nest. */
const PACKAGE_FOLDER = /^.*\/node_modules\/(?:@[^/]+\/)?[^/]+/;
/** The Apache licence asks for a package's NOTICE too. */
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;
/** A line of a README or of a comment. */
const COPYRIGHT_LINE = /(?<=^[ */#]*)Copyright (?:\(c\)|©).*/gim;
const TEXT_FILE = /\.(md|[cm]?[jt]s)$/;
const MIT_TERMS = 'Permission is hereby granted';

interface Manifest {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
}

/** Writes the licence of each package that has code in the bundle. Vite's own leaves out the text where a package has no file of it. */
export function licenceNotices(fileName: string): Plugin {
  return {
    name: 'licence-notices',
    generateBundle(_options, bundle) {
      const modules = Object.values(bundle).flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
      this.emitFile({ type: 'asset', fileName, source: noticesFor(modules) });
    },
  };
}

function noticesFor(modules: string[]): string {
  // A name that begins with NUL is the bundler's own glue, and no file.
  const files = modules.filter((id) => !id.startsWith('\0'));
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const notices = [...folders].map(noticeOf);
  return ['# Licences of the bundled packages\n', ...new Set(notices.toSorted())].join('\n');
}

function noticeOf(folder: string): string {
  const manifest: Manifest = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
  const { name, version, license } = manifest;
  const text = readAll(folder, LICENCE_FILE) || rebuildMitLicence(folder, manifest);
  if (!text) {
    throw new Error(
      `${name} ${version} is bundled, but has no licence file, and none can be made from what it declares (${license ?? 'nothing'}). Drop it, or teach scripts/lib/licences.ts its licence.`,
    );
  }
  return `## ${name} - ${version} (${license ?? 'see the text'})\n\n${text}\n`;
}

/** Its terms are the same for all, Honk included, so only the copyright lines have to be found. */
function rebuildMitLicence(folder: string, { license, author }: Manifest): string | null {
  if (license !== 'MIT') return null;
  const stated = new Set(readAll(folder, TEXT_FILE, { recursive: true }).match(COPYRIGHT_LINE));
  const authorName = typeof author === 'object' ? author.name : author;
  const copyright = [...stated].join('\n') || (authorName && `Copyright (c) ${authorName}`);
  if (!copyright) return null;
  const ownLicence = readFileSync(new URL('../../LICENSE', import.meta.url), 'utf8');
  const terms = ownLicence.slice(ownLicence.indexOf(MIT_TERMS)).trim();
  return `MIT License\n\n${copyright}\n\n${terms}`;
}

function readAll(folder: string, pattern: RegExp, { recursive = false } = {}): string {
  const names = readdirSync(folder, { recursive, encoding: 'utf8' }).filter((name) => pattern.test(name));
  const files = names.toSorted().map((name) => path.join(folder, name));
  const texts = files
    .filter((file) => statSync(file).isFile())
    .map((file) => readFileSync(file, 'utf8').trim());
  return texts.join('\n\n');
}
