import { putInWords } from '../../contract/text/phrasebook.ts';
import type { CpuUse } from './cpu-watch.ts';
import type { EvidenceByProcess, Observation, ObservedProcess } from './observation.ts';
import type { Policy } from './policy.ts';
import { ProcessTree } from './process-tree.ts';
import { labellerFor, type Labeller } from './programs.ts';
import { createProtection, PROTECTIONS, type ProtectionOf } from './protection.ts';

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
}

export function makeScan(observation: Observation, policy: Policy, examine: Scan['examine']): Scan {
  const tree = new ProcessTree(observation.processes);
  const label = labellerFor(policy.settings);
  return { observation, policy, tree, label, protectionOf: createProtection(tree, label, policy), examine };
}

/** Why it may not be ended, in words that follow "since", or null. */
export function whyProtected({ protectionOf }: Scan, subject: ObservedProcess): string | null {
  const protection = protectionOf(subject);
  return protection && putInWords(PROTECTIONS, protection);
}
