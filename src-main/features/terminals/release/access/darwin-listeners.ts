import { LSOF_FLAGS } from '../../../../core/processes/probes/darwin-formats.ts';
import { askTool, toolFailure, type DarwinTools } from './darwin-tools.ts';
import type { Listener } from './probe.ts';

/** The listening TCP sockets that lsof's `selection` picks. Rejects when lsof fails, which is not "none". */
export async function listListeners(selection: string[], { lsof }: DarwinTools): Promise<Listener[]> {
  const answer = await askTool(lsof, [LSOF_FLAGS, '-a', ...selection, '-sTCP:LISTEN', '-Fn']);
  // lsof also exits with 1 when nothing matches, but then it prints no error.
  const hasFailed = answer.exitCode > 1 || (answer.exitCode === 1 && answer.stderr !== '');
  if (hasFailed) throw toolFailure('lsof', answer);
  return [...answer.stdout.matchAll(/^n(.+):(\d+)$/gm)].map(([, address, port]) => ({
    port: Number(port),
    isOnLoopback: address === '127.0.0.1',
  }));
}
