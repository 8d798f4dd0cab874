import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { WebSocket } from 'ws';
import { behindHandshake } from '../support/older-host.ts';
import { isAlive } from '../support/scene.ts';
import { expect, test } from '../support/test.ts';
import { until } from '../support/until.ts';

const demo = { task: { slug: 'demo' } };

async function attached(repo, options) {
  const terminal = repo.attach('demo', options);
  await terminal.shows('$');
  return terminal;
}

test('watchers see the task, and can neither type, resize nor keep anyone out', async ({ repo }) => {
  const folder = await repo.run('demo');
  const attachedBy = async () => (await repo.call('task.status', {})).tasks[0].attached_by;
  const watchers = [
    await attached(repo, { flags: ['--watch'] }),
    await attached(repo, { flags: ['--watch'] }),
  ];
  expect(await attachedBy()).toBeNull();
  const { revision } = await repo.call('host.changes', { after: null });
  await attached(repo);
  await repo.call('host.changes', { after: revision });
  const typist = await attached(repo, { flags: ['--force'], cols: 100, rows: 30 });
  expect(await attachedBy()).toBe(`honk agency attach (PID ${typist.child.pid})`);

  watchers[0].child.resize(50, 10);
  watchers[0].type('touch typed\r\x03');
  expect(await watchers[0].exited).toBe(0);
  typist.type('stty size\r');
  await watchers[1].shows('30 100');
  expect(watchers[1].raw).toContain('enlarge this window to 100x30');
  expect(existsSync(`${folder}/typed`)).toBe(false);

  typist.type('\x11');
  await until(async () => (await attachedBy()) === null);
  watchers[1].type('\x11');
  expect(await watchers[1].exited).toBe(0);
});

test('a watcher that stops reading holds up neither the agent nor the typist', async ({ scene, repo }) => {
  await repo.run('demo');
  const frozen = await attached(repo, { flags: ['--watch'] });
  const follower = scene.spawn(scene.cli[0], [
    scene.cli[1],
    'agency',
    'logs',
    'demo',
    '--follow',
    '--repo',
    repo.root,
  ]);
  const typist = await attached(repo);
  typist.type('echo "go"ing\r');
  await follower.nextLine();
  for (const child of [frozen.child, follower]) child.kill('SIGSTOP');
  typist.type(`yes ${'y'.repeat(70)} | head -c 20000000; echo; echo "flood"ed\r`);
  await until(() => typist.raw.slice(-200).includes('flooded'));
  typist.type('echo $((6 * 7))\r');
  await typist.shows(/^42$/m);
});

test('an older host, which would hand over the keyboard, is not asked to be watched', async ({
  scene,
  repo,
}) => {
  await repo.run('demo');
  const { env } = await behindHandshake(scene, repo, 5);
  expect((await repo.agency(['attach', 'demo', '--watch'], { env })).stderr).toContain(
    'is older than this Honk',
  );
});

test('a pipe that detaches first gets the output of its keys', async ({ repo }) => {
  await repo.run('demo');
  const piped = await repo.agency(['attach', 'demo'], { stdin: 'pipe', input: 'echo $((6 * 7))\n\x11' });
  expect(piped).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('42'), stderr: 'detached' });
});

test('logs --follow gives each line once, and ends with the agent', async ({ scene, repo }) => {
  await repo.run('demo');
  await repo.agency(['send', 'demo', 'seq 1 50']);
  const words = [scene.cli[1], 'agency', 'logs', 'demo', '--follow', '--json', '--repo', repo.root];
  const follower = scene.spawn(scene.cli[0], words);
  const lines = [JSON.parse(await follower.nextLine())];
  await repo.agency(['send', 'demo', 'seq 51 30000; exit']);
  while (lines.at(-1).event === 'output') lines.push(JSON.parse(await follower.nextLine()));

  expect(lines.pop()).toMatchObject({ status: 'ok', facts: { status: 'completed' } });
  const numbers = lines
    .map(({ text }) => text)
    .join('')
    .match(/^\d+$/gm);
  expect(numbers.join()).toBe(Array.from({ length: 30_000 }, (_, index) => index + 1).join());
  expect((await repo.agency(['logs', 'demo', '--follow'])).stdout).toMatch(/\n30000$/);
});

test('a task’s shell is no leak and no leftover, and lasts until the task is removed', async ({
  scene,
  repo,
}) => {
  const folder = await repo.run('demo');
  const open = () => repo.call('task.shell', { ...demo, env: { ...scene.env, SHELL: '/bin/sh' } });
  await Promise.all([open(), open()]);
  const shell = new WebSocket(`ws+unix:${repo.socket}:/attach`);
  const output = [];
  shell.on('message', (frame) => output.push(frame));
  const closed = once(shell, 'close');
  await once(shell, 'open');
  shell.send(JSON.stringify({ ...demo, project_root: repo.root, rows: 24, cols: 200, shell: true }));
  await once(shell, 'message');
  shell.send(Buffer.from('echo "<$$ $PWD $AGENCY_TASK_SLUG>"\r'));
  const [, pid, ...place] = await until(() => /<(\d+) (\S+) (\S+)>/.exec(output.join('')));
  expect(place).toEqual([folder, 'demo']);

  expect(await repo.agency(['stop', 'demo'])).toMatchObject({ exitCode: 0, stderr: '' });
  expect(await repo.call('task.leftovers', demo)).toEqual([]);
  const { facts } = await scene.pty('show');
  expect(facts).toMatchObject({ suspected_leaks: [], states: { leaked: 0, orphaned: 0 } });
  const names = facts.processes.flatMap(({ tasks }) => tasks);
  if (!scene.env.HONK_SCOPE) expect(names).toContain('1-demo (shell)');
  expect(await isAlive(pid)).toBe(true);
  expect((await repo.agency(['rm', 'demo'])).exitCode).toBe(0);
  await closed;
  await until(async () => !(await isAlive(pid)));
});
