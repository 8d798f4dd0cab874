import type { ProcessTarget } from '../../contract/remedies/target.ts';
import { displayCommand, displayText } from '../../contract/text/display-text.ts';
import { rememberBy } from '../../system/remember.ts';
import { outlineCommand } from './command-outline.ts';
import { refOf, type ObservedProcess } from './observation.ts';
import type { Program } from './programs.ts';
import { isWithin } from './protection.ts';
import type { Scan } from './scan.ts';

const commandsOf = rememberBy(
  ({ argv }: ObservedProcess) => argv,
  (subject) => ({ command: displayCommand(subject.argv), command_outline: outlineCommand(subject) }),
);
const nameOfProgram = rememberBy(
  (program: Program) => program,
  ({ name }) => displayText(name),
);

export function nameOf({ label }: Scan, subject: ObservedProcess): string {
  return nameOfProgram(label(subject));
}

export function nameAndCommand(
  scan: Scan,
  subject: ObservedProcess,
): { name: string; command: string; command_outline: string } {
  const name = nameOf(scan, subject);
  return subject.argv.some(Boolean)
    ? { name, ...commandsOf(subject) }
    : { name, command: name, command_outline: name };
}

export function folderOf({ policy }: Scan, { folder }: ObservedProcess): string | null {
  return folder === null ? null : displayText(shortened(folder, policy.self.home));
}

function shortened(folder: string, home: string): string {
  if (home === '/' || !isWithin(home, folder)) return folder;
  return `~${folder.slice(home.length)}`;
}

/** As a target names it. A remedy that knows more of its place or its terminals says so itself. */
export function describeProcess(scan: Scan, subject: ObservedProcess): Omit<ProcessTarget, 'reason'> {
  return {
    ...refOf(subject),
    ...nameAndCommand(scan, subject),
    pty_count: new Set(subject.descriptors?.map(({ pty }) => pty)).size,
    place: folderOf(scan, subject) ?? undefined,
  };
}
