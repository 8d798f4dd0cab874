import type { NextStep } from '../cli/envelope.ts';
import { isChosenPort } from './folding.ts';
import type { Leftover } from './leftovers.ts';

export function leftoverStep(summary: string, ...words: string[]): NextStep {
  return { run: ['honk', 'watchdog', 'leftovers', ...words], summary };
}

/** What is worth running next, the safest first. `wereNamed` says that these are not all that there are. */
export function nextCommands(leftovers: Leftover[], wereNamed = false): NextStep[] {
  const endable = leftovers.filter(({ action }) => action !== 'never');
  if (wereNamed) return endable.map(stepToEnd);

  const safe = endable.filter(({ action }) => action === 'clean').length;
  const [first, ...others] = endable.filter(({ action }) => action === 'manual');
  const steps = [
    safe > 0 &&
      leftoverStep(
        `End the ${safe === 1 ? 'leftover' : `${safe} leftovers`} that ${safe === 1 ? 'is' : 'are'} safe to end`,
        'clean',
      ),
    first && stepToEnd(first),
    others.length > 0 && leftoverStep('See what ending them all would do', 'clean', '--all', '--plan'),
  ];
  return steps.filter((step) => typeof step === 'object');
}

function stepToEnd({ name, pid, ports }: Leftover): NextStep {
  const port = ports.find(isChosenPort);
  return port === undefined
    ? leftoverStep(`End ${name}, if you no longer need it`, 'clean', '--pid', String(pid))
    : leftoverStep(`Free port ${port}, by ending ${name}`, 'clean', '--port', String(port));
}
