import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { STRAY, withoutStrays } from '../../contract/settings/invisible.ts';
import { readingsOf } from '../../contract/settings/settings.ts';
import type { ObservedProcess } from './observation.ts';
import { expandHome, matcher } from './patterns.ts';
import type { Program } from './programs.ts';

/** Here `*` crosses folders too. Throughout this file, protecting too much is the harmless mistake. */
const GENEROUS = { bash: true };

/** One entry of `safety.protect`, or of another list of what to spare. */
export interface ProtectEntry {
  text: string;
  covers(subject: Pick<ObservedProcess, 'folder'>, program: Program): boolean;
}

export function readProtectList(entries: string[]): ProtectEntry[] {
  return entries.map(readEntry);
}

function readEntry(text: string): ProtectEntry {
  const patterns = readingsOf(text).map(expandHome).flatMap(unicodeFormsOf);
  const matchesName = matcher(patterns, GENEROUS);
  const folders = patterns
    .filter((pattern) => pattern.includes('/'))
    .map(withoutFinalStar)
    .flatMap(spellingsOf);
  const matchesGlob = matcher(folders.flatMap(globsUnder), GENEROUS);
  // A folder's own name may hold brackets, which a glob would read as a choice.
  const isUnder = (file: string): boolean =>
    folders.some((folder) => `${file}/`.toLowerCase().startsWith(`${folder}/`.toLowerCase()));

  return {
    text,
    covers({ folder }, program) {
      const aliases = program.aliases.flatMap(asSeenAndAsItIs);
      const files = folder === null ? aliases : [...aliases, ...asSeenAndAsItIs(folder)];
      return matchesName(aliases) || matchesGlob(files) || files.some(isUnder);
    },
  };
}

/** The settings are read without invisible characters, which a real name may have. */
function asSeenAndAsItIs(name: string): string[] {
  return STRAY.test(name) ? [withoutStrays(name), name] : [name];
}

/** macOS takes é and an e with an accent for the same letter, and Finder writes the second. */
function unicodeFormsOf(pattern: string): string[] {
  // An emoji needs its joiners and selectors, but a name that was pasted with one does not.
  const asSeen = pattern.replace(/\p{Default_Ignorable_Code_Point}/gu, '') || pattern;
  return [...new Set([pattern, asSeen, pattern.normalize('NFC'), pattern.normalize('NFD')])];
}

/** `~/shop/*` means the folder, and so also what works in the folder itself. */
function withoutFinalStar(pattern: string): string {
  return pattern.replace(/(?<=\/)\*+$/, '');
}

/** Without a trailing slash. The kernel reports paths with their links followed, so that spelling counts too. */
function spellingsOf(folder: string): string[] {
  const isReal = path.isAbsolute(folder) && existsSync(folder);
  const spellings = isReal ? [folder, realpathSync(folder)] : [folder];
  return spellings.map((each) => path.normalize(each).replace(/\/$/, ''));
}

/** A folder that does not start at the root may be anywhere. */
function globsUnder(folder: string): string[] {
  if (folder === '') return []; // The root, under which `isUnder` finds everything.
  const start = path.isAbsolute(folder) ? folder : `**/${folder}`;
  return [start, `${start}/**`];
}
