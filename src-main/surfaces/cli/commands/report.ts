import { describeSubject } from '../../../contract/remedies/wording.ts';
import { NothingToReport } from '../../../features/terminals/bug-report/bug-report.ts';
import { bugReport } from '../../../features/terminals/operations/bug-report.ts';
import { CommandError, EXIT, ptyStep, type CommandResult } from '../command-result.ts';
import { commandContext } from '../context.ts';

export async function run({ pid }: { pid: number }): Promise<CommandResult> {
  const context = await commandContext('report');
  try {
    const report = await bugReport.run({ pid }, context);
    return {
      code: 'ok',
      summary: `Wrote a bug report on ${describeSubject(report)}`,
      facts: report,
      // Never wrapped, since it is to be pasted.
      render: () => void process.stdout.write(`${report.markdown}\n`),
    };
  } catch (error) {
    if (!(error instanceof NothingToReport)) throw error;
    throw new CommandError(EXIT.system, 'refused', error.message, [
      ptyStep('See who holds the terminals', 'show'),
    ]);
  }
}
