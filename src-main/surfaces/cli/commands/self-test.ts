import { constants } from 'node:os';
import { factsOfSelfTest, type Step } from '../../../contract/self-test/self-test.ts';
import { STEP_TITLES, summariseSelfTest } from '../../../contract/self-test/wording.ts';
import { runSelfTest } from '../../self-test/launch.ts';
import { EXIT, type CommandResult } from '../command-result.ts';
import type { OutputFlags } from '../render/page.ts';

const INTERRUPTIONS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** As a shell reports a command that a signal ended. */
const EXIT_BY_SIGNAL = 128;
const ERASE_LINE = '\r\x1b[K';

export async function run({ json }: OutputFlags): Promise<CommandResult> {
  const interruption = new AbortController();
  for (const signal of INTERRUPTIONS) process.on(signal, () => interruption.abort(constants.signals[signal]));

  const showsProgress = !json && process.stdout.isTTY && process.env.TERM !== 'dumb';
  const showProgress = (text: string): void => {
    if (showsProgress) process.stdout.write(ERASE_LINE + text);
  };
  const onStep = ({ name, status }: Step): void => showProgress(`Testing… ${STEP_TITLES[name]}: ${status}`);
  showProgress('Testing…');
  const test = await runSelfTest({ signal: interruption.signal, onStep });
  showProgress('');

  const { code, exitCode } = {
    passed: { code: 'self_test_passed', exitCode: EXIT.ok },
    failed: { code: 'self_test_failed', exitCode: EXIT.prerequisite },
    interrupted: { code: 'interrupted', exitCode: EXIT_BY_SIGNAL + Number(interruption.signal.reason) },
  }[test.outcome];
  return {
    code,
    exitCode,
    summary: summariseSelfTest(test),
    facts: factsOfSelfTest(test),
    // Never wrapped, so that it can be pasted.
    render: () => void process.stdout.write(`${test.report}\n`),
  };
}
