import { judgedLeaks } from '../../../features/terminals/findings/judge.ts';
import { LEAKED_PTYS } from '../leak.ts';
import { withLeaker } from '../trial.ts';

export function findLeak(folder: string): Promise<string> {
  return withLeaker(folder, async ({ subject, assessment }) => {
    const leaked = assessment.ledger.leaksHeldBy(subject).length;
    if (leaked !== LEAKED_PTYS) {
      throw new Error(`the scan saw ${leaked} of ${LEAKED_PTYS} terminals as leaked`);
    }
    const finding = judgedLeaks(assessment).get(subject);
    if (finding?.kind !== 'leak') throw new Error('the scan did not report the test program as a leak');
    // It has pipes to this process, so somebody can reach it.
    if (finding.action === 'clean') {
      throw new Error('an ordinary clean-up would end the test program, though it is in use');
    }
    return `the test program ${finding.reason}, and an ordinary clean-up would spare it`;
  });
}
