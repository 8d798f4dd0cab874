import type { FindingKind } from '../../../contract/terminals/usage.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';

/** Why a process is a suspected leak. */
export interface Leak {
  kind: FindingKind;
  reason: string;
  /** For an entry of a group leak, the program whose group it is. */
  program?: string;
  /** For a stale owner, the detached processes that keep its closed panes open. */
  helpers?: ObservedProcess[];
}
