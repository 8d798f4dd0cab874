import type { Resume } from '../../../contract/remedies/details.ts';
import { displayText } from '../../../contract/text/display-text.ts';
import { shellText } from '../../../contract/text/shell.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { launchersOf, taskOf, terminalOf } from '../ledger/place.ts';

/** For an agent in someone's own terminal, how to get its conversation back once it has ended. */
export function howToResume(assessment: Assessment, agent: ObservedProcess): Resume | undefined {
  const { resume: command } = assessment.label(agent);
  if (!command || !terminalOf(assessment, agent) || taskOf(assessment, agent)) return undefined;
  const { folder } = launchersOf(assessment, agent).at(-1) ?? agent;
  // A folder that has to be masked or escaped to be shown would no longer lead there.
  if (folder === null || displayText(folder) !== folder) return undefined;
  return { folder, command, line: `${shellText(['cd', folder])} && ${command}` };
}
