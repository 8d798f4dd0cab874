import type { HostedPtys } from '../processes/hosted-ptys.ts';
import type { Observation, ObservedProcess } from '../processes/observation.ts';
import { labellerFor, type Labeller } from '../processes/programs.ts';
import { findLeaks, type Finding } from './findings.ts';
import { Ledger } from './ledger.ts';
import type { Policy } from './policy.ts';

/** One observation with its ledger and findings, before anything is said about what may be done. */
export interface Survey {
  observation: Observation;
  policy: Policy;
  hosted: HostedPtys | null;
  ledger: Ledger;
  label: Labeller;
  findings: Map<ObservedProcess, Finding>;
}

export function survey(observation: Observation, policy: Policy, hosted: HostedPtys | null): Survey {
  const { settings } = policy;
  const ledger = new Ledger(observation, settings.pty.idle_after_secs);
  const label = labellerFor(settings);
  return { observation, policy, hosted, ledger, label, findings: findLeaks(ledger, label, settings.pty) };
}

/** The tasks of Honk's session host whose PTYs a process owns or uses. */
export function tasksOf({ ledger, label, hosted }: Survey, subject: ObservedProcess): string[] {
  return ledger.ptysOf(subject).flatMap(({ owner, path }) => {
    const isHosted = owner !== null && owner.pid === hosted?.pid && label(owner).isHonk;
    return isHosted ? (hosted.tasks[path] ?? []) : [];
  });
}
