import type { ProcessTarget } from '../../contract/remedies/target.ts';
import { displayCommand, displayText } from '../../contract/text/display-text.ts';
import { putInWords } from '../../contract/text/phrasebook.ts';
import { rememberBy } from '../../system/remember.ts';
import { outlineCommand } from './command-outline.ts';
import type { CpuUse } from './cpu-watch.ts';
import type { DetailReader } from './details.ts';
import { refOf, type EvidenceByProcess, type Observation, type ObservedProcess } from './observation.ts';
import { ProcessTree } from './process-tree.ts';
import { labellerFor, type Labeller, type Program } from './programs.ts';
import { createProtection, isWithin, PROTECTIONS, type Policy, type ProtectionOf } from './protection.ts';

/** What a closer look at a few processes has shown. One is missing from a map when that could not be read. */
export interface Examination {
  evidence: EvidenceByProcess;
  cpuUse: Map<ObservedProcess, CpuUse>;
}

/** The machine at one moment, as every feature starts from it. */
export interface Scan {
  observation: Observation;
  policy: Policy;
  tree: ProcessTree;
  label: Labeller;
  protectionOf: ProtectionOf;
  /** Reads open files, environment and CPU time. That is too slow for every process, so a feature names a few. */
  examine(subjects: ObservedProcess[]): Promise<Examination>;
  details: DetailReader;
}

export function makeScan(
  observation: Observation,
  policy: Policy,
  closer: Pick<Scan, 'examine' | 'details'>,
): Scan {
  const tree = new ProcessTree(observation.processes);
  const label = labellerFor(policy.settings);
  return { observation, policy, tree, label, protectionOf: createProtection(tree, label, policy), ...closer };
}

/** Why it may not be ended, in words that follow "since", or null. */
export function whyProtected({ protectionOf }: Scan, subject: ObservedProcess): string | null {
  const protection = protectionOf(subject);
  return protection && putInWords(PROTECTIONS, protection);
}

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

export function folderOf(scan: Scan, { folder }: ObservedProcess): string | null {
  return folder === null ? null : describeFolder(scan, folder);
}

export function describeFolder({ policy }: Scan, folder: string): string {
  return displayText(shortened(folder, policy.self.home));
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
