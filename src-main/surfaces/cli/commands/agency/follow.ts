import { describeParting } from '../../../../contract/tasks/terminal.ts';
import { connectHost } from '../../../../features/tasks/client/connection.ts';
import { openStream } from '../../../../features/tasks/client/stream.ts';
import type { ExactAddress } from '../../../../features/tasks/lifecycle/task.ts';
import { isRefusal } from '../../../../features/tasks/refusals/refusal.ts';
import type { CommandResult } from '../../command-result.ts';
import { interruption } from '../../streaming.ts';
import { printNotes } from './action.ts';

/** Prints a task's lines as they come, until its agent ends. Null when it has no terminal to follow. */
export async function follow(address: ExactAddress, json?: boolean): Promise<CommandResult | null> {
  if (!(await connectHost())) return null;
  const onOutput = (bytes: Buffer): void =>
    void process.stdout.write(
      json ? `${JSON.stringify({ event: 'output', text: bytes.toString() })}\n` : bytes,
    );
  const inside = process.env.AGENCY_WORKTREE_PATH;
  const params = { ...address, rows: 0, cols: 0, watch: true, as_text: true, inside };
  const stream = await openStream(params, { onOutput }).catch((error: unknown) => {
    const hasNone = (['notRunning', 'hungUp', 'agentElsewhere'] as const).some((kind) =>
      isRefusal(error, kind),
    );
    if (hasNone) return null;
    throw error;
  });
  if (!stream) return null;

  const parting = await Promise.race([stream.ended, interruption()]);
  await stream.close();
  const isLost = parting?.reason === 'host_lost';
  const summary = parting ? describeParting(parting) : 'stopped following';
  return {
    code: isLost ? 'failed' : 'ok',
    summary,
    facts: { ...address.task, text: '', status: parting?.reason === 'exited' ? parting.status : null },
    exitCode: isLost ? 1 : 0,
    failed: isLost,
    render: () => printNotes(parting ? [summary] : []),
  };
}
