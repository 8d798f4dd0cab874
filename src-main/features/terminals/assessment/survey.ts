import type { HostedPtys } from '../../../core/processes/hosted-ptys.ts';
import type { Observation, ObservedProcess } from '../../../core/processes/observation.ts';
import type { Policy } from '../../../core/processes/policy.ts';
import { labellerFor, type Labeller } from '../../../core/processes/programs.ts';
import { createProtection, type Protection } from '../../../core/processes/protection.ts';
import { findLeaks, type Finding } from '../findings/findings.ts';
import { Ledger } from '../ledger/ledger.ts';

/** One observation with its ledger and findings, before a closer look at any process. */
export interface Survey {
  observation: Observation;
  policy: Policy;
  hosted: HostedPtys | null;
  ledger: Ledger;
  label: Labeller;
  whyProtected: Protection;
  findings: Map<ObservedProcess, Finding>;
}

export function survey(observation: Observation, policy: Policy, hosted: HostedPtys | null): Survey {
  const { settings } = policy;
  const ledger = new Ledger(observation, settings.pty.idle_after_secs);
  const label = labellerFor(settings);
  const whyProtected = createProtection(ledger.tree, label, policy);
  const findings = findLeaks(ledger, label, settings.pty);
  return { observation, policy, hosted, ledger, label, whyProtected, findings };
}
