import { writeFileSync } from 'node:fs';
import { expect, test } from '../support/test.ts';

test('a wait is for every task or for any, and tells a miss from a timeout', async ({ repo }) => {
  repo.configure('idle_timeout_secs = 600');
  const [left, right] = [await repo.run('left'), await repo.run('right')];
  const hook = (worktree, event) => repo.call('task.hook', { worktree, event });
  const wait = (...flags) => repo.agency(['wait', 'left', 'right', ...flags]);

  const [all, any] = [wait(), wait('--any')];
  await hook(right, 'needs_you');
  expect(await any).toMatchObject({ exitCode: 0, stdout: '2 right needs_you' });
  await hook(left, 'done');
  expect(await all).toMatchObject({ exitCode: 0, stdout: '1 left done\n2 right needs_you' });
  expect(await wait('--until', 'done', '--timeout', '0')).toMatchObject({
    exitCode: 124,
    stdout: '1 left done',
    stderr: 'wait timed out: still waiting for 2-right (which needs you)',
  });

  const missed = wait('--until', 'done', '--json');
  await repo.agency(['send', 'right', 'exit 3', '--force']);
  expect([(await missed).exitCode, JSON.parse((await missed).stdout).facts]).toMatchObject([
    1,
    { outcome: 'missed', tasks: [{ reached: 'done' }, { reached: null, status: 'failed', exit_code: 3 }] },
  ]);
  expect(await wait('--until', 'exit', '--any')).toMatchObject({ exitCode: 0, stdout: '2 right exit' });
  expect((await wait('--until', 'soon')).exitCode).toBe(2);
});

test('a task that was never started is not waited for', async ({ repo }) => {
  await repo.agency(['new', 'demo']);
  expect((await repo.agency(['wait', 'demo'])).stderr).toContain('1-demo has never been started');
});

test('a wait goes on through the starts of a Codex that takes none of Honk’s flags', async ({
  scene,
  repo,
}) => {
  const reject = `case $word in -c|--no-daemon) echo "error: unexpected argument '$word' found"; exit 2;; esac`;
  writeFileSync(`${scene.home}/codex`, `#!/bin/sh\nfor word; do ${reject}; done; echo "got $*"`, {
    mode: 0o755,
  });
  const env = { PATH: `${scene.home}:${scene.env.PATH}` };
  await repo.agency(['run', 'demo', '--agent', 'codex', '--prompt', 'Fix it'], { env, reject: true });
  const { tasks } = await repo.call('task.wait', { tasks: [{ project_root: repo.root, task: { id: 1 } }] });
  expect(tasks).toMatchObject([{ status: 'completed', reached: 'exit' }]);
  expect((await repo.agency(['logs', 'demo'])).stdout).toBe('got -- Fix it');
});

test('an agent of your own that fails at its first start gets its prompt again', async ({ scene, repo }) => {
  const script = `echo got $*; test -e ${scene.home}/mended`;
  repo.configure(
    `[agents.own]\ncommand = ["sh", "-c", "${script}", "sh"]\nprompt = ["{prompt}"]\nresume = ["again"]`,
  );
  await repo.agency(['new', 'demo', '--agent', 'own', '--prompt', 'Fix it']);
  const screenOfStart = async () => {
    await repo.agency(['start', 'demo']);
    await repo.agency(['wait', 'demo', '--until', 'exit']);
    return (await repo.agency(['logs', 'demo'])).stdout;
  };
  await screenOfStart();
  writeFileSync(`${scene.home}/mended`, '');
  expect([await screenOfStart(), await screenOfStart()]).toEqual(['got Fix it', 'got again']);
});
