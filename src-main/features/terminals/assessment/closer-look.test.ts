import { describe, expect } from 'vitest';
import { isSandboxed } from '../../../../e2e/support/scene.ts';
import { startTmux } from '../../../../e2e/support/tmux.ts';
import { until } from '../../../../e2e/support/until.ts';
import { createScanner } from '../../../core/processes/scanner.ts';
import { liveTest } from '../../../testing/live.ts';
import { assess } from './closer-look.ts';
import { assessToAct } from './second-look.ts';

const pidsOf = (evidence) => [...evidence.keys()].map(({ pid }) => pid).toSorted((a, b) => a - b);

/** The names found for panes when the process in this one is named. */
async function paneNames(tmux, pane) {
  const pid = Number(await tmux('display', '-p', '-t', pane, '#{pane_pid}'));
  const scanner = await createScanner();
  // Until its program starts, a pane's process is a copy of the server.
  const { panes } = await until(async () => {
    const assessment = await assessToAct(scanner, [pid]);
    return assessment.ledger.tree.get(pid).executable.endsWith('/bash') && assessment;
  });
  return [...panes.values()].toSorted((a, b) => a.localeCompare(b));
}

describe.runIf(isSandboxed)('on real processes', () => {
  liveTest('evidence is read only of agents with a finding, and of named processes', async ({ scene }) => {
    const leakingAgent = await scene.holder('gemini', { masters: 6 });
    const leakingServer = await scene.holder('server', { masters: 6 });
    await scene.holder('claude', { jobs: 1 });
    const scanner = await createScanner();

    expect(pidsOf((await assess(await scanner.scan())).evidence)).toEqual([leakingAgent.pid]);
    expect(pidsOf((await assessToAct(scanner, [leakingServer.pid])).evidence)).toEqual([
      leakingAgent.pid,
      leakingServer.pid,
    ]);
  });

  liveTest('a pane has its number only in a window with several', async ({ scene }) => {
    const tmux = await startTmux(scene, 'my work');
    await tmux('new-window', 'bash', '--norc');
    await tmux('split-window', 'bash', '--norc');
    expect(await paneNames(tmux, ':1.1')).toEqual(['my work:0', 'my work:1.0', 'my work:1.1']);
  });

  liveTest('each descriptor that is no PTY has its kind', async ({ scene }) => {
    const setUp = 'mkfifo fifo; exec 11</dev/null 12>log 13<>fifo 14< <(:) 15</dev/zero 16<.';
    const shell = scene.spawn('bash', ['-c', `${setUp}; echo ready; read`]);
    await shell.nextLine();

    const { evidence } = await assessToAct(await createScanner(), [shell.pid]);
    const [{ openFiles }] = evidence.values();
    expect(Object.fromEntries(openFiles.map(({ fd, kind }) => [fd, kind]))).toMatchObject({
      0: 'socket',
      11: 'null device',
      12: 'file',
      13: 'pipe',
      14: 'pipe',
      15: 'other',
      16: 'other',
    });
  });
});
