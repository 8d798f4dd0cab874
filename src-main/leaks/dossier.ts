import type { CpuUse } from '../processes/cpu-watch.ts';
import type { EvidenceByProcess, ObservedProcess, PtyId } from '../processes/observation.ts';
import type { Survey } from './survey.ts';

/** A survey, with what a closer look at a few of its processes has shown. */
export interface Dossier extends Survey {
  evidence: EvidenceByProcess;
  /** A process is missing when that is not known. */
  cpuUse: Map<ObservedProcess, CpuUse>;
  /** The names of tmux panes, such as `work:2`. */
  panes: Map<PtyId, string>;
}
