import type { Leftover } from '../../../../contract/leftovers/leftovers.ts';
import { refsOf } from '../../../../contract/processes/process.ts';
import { describeSubject } from '../../../../contract/remedies/wording.ts';
import { ask, findMonitors } from '../../../../core/monitor/control.ts';
import { TERMINALS } from '../../../../features/handovers.ts';
import { leftoverOperations } from '../../../../features/leftovers/operations.ts';
import { ifPossible } from '../../../../system/log.ts';
import { EXIT, usageError, type CommandResult } from '../../command-result.ts';
import { commandContext } from '../../context.ts';
import { describeAbsent, describeOthers, isNaming, readNamed, type Naming } from './named.ts';

export async function run({ undo = false, ...naming }: Naming & { undo?: boolean }): Promise<CommandResult> {
  if (!isNaming(naming)) throw usageError('Name the leftover, with --pid or --port');
  const context = await commandContext('leftovers keep');
  const before = await readNamed(naming, context);
  const { holders = [] } = before;
  if (before.leftovers.length > 0) {
    const request = { targets: refsOf(before.leftovers), keep: !undo };
    await leftoverOperations(TERMINALS).keepLeftovers.run(request, context);
    await ifPossible('tell the monitor', tellMonitor);
  }

  const { leftovers } = await readNamed(naming, context);
  const failures = [...describeOthers(holders), ...describeAbsent(naming, holders)];
  const isRefused = failures.length > 0 || leftovers.some(({ action }) => undo && action === 'kept');
  const sentences = [...leftovers.map(describeState), ...failures];
  const keptIn = (some: Leftover[]): number => some.filter(({ action }) => action === 'kept').length;
  return {
    code: isRefused ? 'refused' : 'ok',
    summary: sentences.join('. ') || 'It has just exited',
    exitCode: isRefused ? EXIT.system : EXIT.ok,
    changed: keptIn(before.leftovers) !== keptIn(leftovers),
    facts: { leftovers, holders },
    render(page) {
      for (const sentence of sentences) page.text(`${sentence}.`);
    },
  };
}

async function tellMonitor(): Promise<void> {
  const { inCharge } = await findMonitors();
  if (inCharge) await ask(inCharge, 'rescan');
}

function describeState(leftover: Leftover): string {
  const { action, reason, kept_by: keptBy, project } = leftover;
  const who = `${describeSubject(leftover)} in ${project}`;
  if (action === 'never') return `${who} is never ended anyway, since ${reason}`;
  if (action !== 'kept') return `${who} is not kept`;
  if (keptBy === 'setting') return `${who} is kept, since ${reason}`;
  return `${who} is kept for as long as it runs. It raises no alert, and is ended only when you choose it`;
}
