import { expect, test } from 'vitest';
import { isSandboxed } from '../../../../e2e/support/scene.ts';
import { openTerminal } from '../../../../e2e/support/terminal.ts';
import { startForgottenTmux } from '../../../../e2e/support/tmux.ts';
import { withoutSessions } from '../../../contract/remedies/requests.ts';
import { createScanner } from '../../../core/processes/scanner.ts';
import { execute } from '../../../core/remedies/executor.ts';
import { makePlan } from '../../../core/remedies/plan.ts';
import { liveTest, withMeanwhile } from '../../../testing/live.ts';
import { Machine } from '../../../testing/machine.ts';
import { assessToAct } from '../assessment/second-look.ts';
import { close } from './close.ts';

function tmuxServer() {
  const machine = new Machine();
  const server = machine.run('/usr/bin/tmux', { tmux: { socket: '/socket', panes: [] } });
  const link = (name, ptyPath, isAttached = false) =>
    server.tmux.panes.push({ ptyPath, session: { id: `$${name}`, name, isAttached } });
  const pane = (name, command, details) => {
    machine.session(server, command, details);
    link(name, machine.ptys.at(-1).path);
    return machine.ptys.at(-1).path;
  };
  const plan = (names, settings) => {
    const targets = [{ pid: server.pid, sessions: names?.map((name) => ({ name })) }];
    return machine.plan({ remedy: 'close', mode: 'named', targets }, settings);
  };
  return { machine, server, link, pane, plan };
}

test('each session that was asked for and stays has its reason', () => {
  const { link, pane, plan } = tmuxServer();
  pane('job', 'vim');
  pane('recent', 'bash', { silentSecs: 5 });
  pane('guarded', 'zsh');
  link('dead', 'dead');
  link('seen', pane('twin'), true);
  const { skipped } = plan(['job', 'recent', 'guarded', 'dead', 'seen', 'twin'], {
    safety: { protect: ['zsh'] },
  });
  expect(skipped[0].reason.split('; ')).toEqual([
    'session "job" stays, as vim runs in it',
    'session "recent" stays, as it was used recently',
    'session "guarded" stays, as a shell in it is protected, as it matches "zsh" in your Never end setting (safety.protect)',
    'session "dead" stays, as it keeps the output of a finished command',
    'session "seen" stays, as it is attached',
    'session "twin" stays, as it shares a window with an attached session',
  ]);
});

test('a window that is linked into a session that stays is not counted as freed', () => {
  const { link, pane, plan } = tmuxServer();
  link('b', pane('a'));
  pane('a');
  expect([plan(['a']).frees, plan().frees, plan().ends.length]).toEqual([1, 2, 2]);
  expect(withoutSessions(plan(), ['$a']).targets[0].sessions).toMatchObject([{ name: 'b' }]);
  expect(withoutSessions(plan(), ['$a', '$b']).targets).toEqual([]);
});

test('nothing is closed unattended, or on a server that does not answer', () => {
  const { machine, server, pane, plan } = tmuxServer();
  pane('old');
  expect(
    machine.plan({ remedy: 'close', mode: 'unattended', targets: [{ pid: server.pid }] }).targets,
  ).toEqual([]);
  server.tmux = null;
  expect(plan().skipped[0].reason).toMatch(/answers on its socket/);
});

liveTest.runIf(isSandboxed)(
  'a session that is attached or gone after the last scan is left by tmux itself',
  async ({ scene }) => {
    const { tmux, sessions, pid } = await startForgottenTmux(scene, ['attached', 'gone', 'old']);
    const scanner = await createScanner();
    const request = makePlan(await assessToAct(scanner, [pid]), close, { mode: 'named', targets: [{ pid }] });
    const remedy = withMeanwhile(close, async () => {
      await openTerminal(scene, ['tmux', '-S', `${scene.home}/tmux`, 'attach', '-t', '=attached']).shows(
        '[attached]',
      );
      await tmux('kill-session', '-t', '=gone');
    });
    const { result } = await execute(scanner, { remedy, request, route: 'test' });
    expect(result.attempts).toMatchObject([
      {
        sessions: [{ name: 'old' }],
        left: [{ reason: 'someone has just attached to it' }, { what: 'session "gone"' }],
      },
    ]);
    expect(await sessions()).toEqual(['attached']);
  },
);
