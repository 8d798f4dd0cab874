import type { CpuUse } from '../../../core/processes/cpu-watch.ts';
import type { EvidenceByProcess, ObservedProcess, PtyId } from '../../../core/processes/observation.ts';
import type { TmuxServer } from '../close/tmux.ts';
import type { Reach } from '../release/access/access.ts';
import type { Survey } from './survey.ts';

/** A survey, with what a closer look at a few of its processes has shown. */
export interface Dossier extends Survey {
  evidence: EvidenceByProcess;
  /** A process is missing when that is not known. */
  cpuUse: Map<ObservedProcess, CpuUse>;
  /** The names of tmux panes, such as `work:2`. */
  panes: Map<PtyId, string>;
  tmuxServers: Map<ObservedProcess, TmuxServer>;
  /** The paths of the idle panes whose shell is at its prompt. It is known only of a server that was named. */
  promptingPanes: Set<string>;
  /** Of those that a release could gain something from. */
  reach: Map<ObservedProcess, Reach>;
  /** Leaked now, but not a second earlier. Only `scanToRelease` finds any. */
  freshLeaks: Set<PtyId>;
  /** This machine can ask an app to quit, and one of the processes looked at is part of an app. */
  canRestartApps: boolean;
}
