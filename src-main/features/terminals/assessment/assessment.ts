import type { HostedPtys } from '../../../core/processes/hosted-ptys.ts';
import type { ObservedProcess, PtyId } from '../../../core/processes/observation.ts';
import type { Examination, Scan } from '../../../core/processes/scan.ts';
import type { TmuxServer } from '../close/tmux.ts';
import { findLeaks } from '../findings/findings.ts';
import type { Leak } from '../findings/leak.ts';
import { Ledger } from '../ledger/ledger.ts';
import type { Access } from '../release/access/access.ts';
import type { LeftBehind } from '../release/left-behind.ts';

/** What a closer look has shown of the findings, and of processes that were named. */
export interface CloserLook extends Examination {
  /** The names of tmux panes, such as `work:2`. */
  panes: Map<PtyId, string>;
  tmuxServers: Map<ObservedProcess, TmuxServer>;
  /** The paths of the idle panes whose shell is at its prompt. It is known only of a server that was named. */
  promptingPanes: Set<string>;
  /** To those that a release could gain something from. */
  access: Map<ObservedProcess, Access>;
  /** Leaked now, but not a second earlier. Only `assessToRelease` finds any. */
  freshLeaks: Set<PtyId>;
  /** This machine can ask an app to quit, and one of the processes looked at is part of an app. */
  canRestartApps: boolean;
}

/** A scan with all that is known of its terminals. Verdicts, usage and plans are pure functions of it. */
export interface Assessment extends Scan, CloserLook {
  ledger: Ledger;
  findings: Map<ObservedProcess, Leak>;
  hosted: HostedPtys | null;
  leftBehind: LeftBehind;
}

/** With no closer look yet, so no agent in it is proved abandoned. */
export function firstLook(
  scan: Scan,
  hosted: HostedPtys | null,
  leftBehind: LeftBehind = new Map(),
): Assessment {
  const limits = scan.policy.settings.pty;
  const ledger = new Ledger(scan, limits.idle_after_secs, leftBehind);
  return {
    ...scan,
    ledger,
    findings: findLeaks(ledger, scan.label, limits),
    hosted,
    leftBehind,
    evidence: new Map(),
    cpuUse: new Map(),
    panes: new Map(),
    tmuxServers: new Map(),
    promptingPanes: new Set(),
    access: new Map(),
    freshLeaks: new Set(),
    canRestartApps: false,
  };
}
