import { readFileSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { HONK, isAlive, ROOT } from '../support/scene.ts';
import { openTerminal } from '../support/terminal.ts';
import { expect, needsPrivatePool, test } from '../support/test.ts';
import { until } from '../support/until.ts';

test.beforeEach(needsPrivatePool);

test('a PID that is really reused between the plan and the signal is spared', async ({ scene }) => {
  scene.settings('[safety]\nallow_root = true');
  await execa('mkfifo', [`${scene.home}/ready`, `${scene.home}/swap`]);
  const namespaces = ['--user', '--map-root-user', '--pid', '--fork', '--kill-child', '--mount-proc'];
  const terminal = openTerminal(scene, [
    'unshare',
    ...namespaces,
    'bash',
    `${ROOT}/e2e/fixtures/reuse-pid.sh`,
    process.execPath,
    HONK,
  ]);
  await terminal.shows('Go ahead?');
  writeFileSync(`${scene.home}/swap`, '\n');
  await terminal.shows(/PID (\d+) is now the twin's: \1/);
  terminal.type('y\r');
  await terminal.shows(/another process has its PID[^]*exit code 30\nthe twin lives/);
  expect(scene.audit()).toEqual([]);
});

test('auto-kill at its most eager ends no healthy program', async ({ scene }) => {
  scene.settings(
    '[pty]\nthreshold = 1\nidle_after_secs = 1\nscan_interval_secs = 1\nauto_kill_threshold = 1',
  );
  Object.assign(scene.env, { SHELL: '/bin/bash', SCREENDIR: `${scene.home}/screens` });
  const thrice = (command) => Array(3).fill(command);
  const programs = [
    ['tmux', '-S', `${scene.home}/tmux`, 'new', ...thrice([';', 'new-window']).flat()],
    ['screen', 'bash', '-c', 'screen; screen; exec bash'],
    ['script', '-q', '/dev/null'],
    ['vim', '-u', 'NONE', ...thrice('+terminal')],
    ['expect', '-c', `${thrice('spawn bash').join('; ')}; sleep 600`],
    ['socat', 'pty,raw', 'pty,raw'],
    ['socat', '-', 'exec:bash,pty,setsid,ctty,stderr'],
    ['bash', '-c', '(nohup sleep 600 >/dev/null &); exec bash'],
  ];
  const before = await everyProcess();
  for (const program of programs) openTerminal(scene, program);
  await scene.holder('terminal-server', { shells: 6, jobs: 2 });
  await scene.holder('claude', { shells: 3, jobs: 1 });
  await expect.poll(async () => (await scene.pty('show')).facts.total_ptys).toBe(37);
  const healthy = await until(async () => {
    const first = await everyProcess();
    await scene.pty('show');
    const second = await everyProcess();
    return `${first}` === `${second}` && first.filter((pid) => !before.includes(pid));
  });
  for (const pid of healthy) await scene.adopt(pid);

  // The one real leaker shows that auto-kill is at work.
  const leaker = await scene.abandoned('gemini', { masters: 3 });
  scene.ageTerminals();
  await scene.startDaemon();
  await leaker.exited;
  await scene.scans(5);
  expect(scene.audit().map(({ pid }) => pid)).toEqual([leaker.pid, leaker.pid]);
  expect(await everyProcess()).toEqual(expect.arrayContaining(healthy));
});

async function everyProcess() {
  const { stdout } = await execa('ps', ['-e', '-o', 'pid=,stat=,comm=']);
  return stdout
    .split('\n')
    .filter((line) => !/ Z| ps$/.test(line))
    .map((line) => parseInt(line));
}

test('a hostile command of 100 kB reaches every output as bounded text', async ({ scene }) => {
  const name = `$'<b>\\e[31m\\n\\xff\\xfe"x'`;
  const leak = Array.from({ length: 9 }, (_, index) => `${11 + index}<>/dev/ptmx`).join(' ');
  const hostile = scene.spawn('bash', [
    '-c',
    `exec ${leak}; exec -a ${name.replace('\\n', '')} perl -e 'print "up\\n"; $|=1; sleep 600' -- ${name} --token hunter2 "$0"`,
    '\x1b]0;é\n'.repeat(14_000),
  ]);
  await hostile.nextLine();
  await scene.startDaemon();
  const observer = openTerminal(scene, [process.execPath, HONK, 'watchdog', 'pty', 'observer', '--no-color']);
  await observer.shows('<b>\\x1b[31m');
  observer.type('\r');
  await observer.shows('--token ***');

  const outputs = [];
  for (const args of [
    ['show'],
    ['show', '--json'],
    ['daemon', '--status'],
    ['clean', '--plan', '--pid', hostile.pid],
    ['clean', '--pid', hostile.pid],
  ]) {
    outputs.push((await scene.honk(['watchdog', 'pty', ...args.map(String)])).stdout);
  }
  await scene.pty('daemon', '--stop');
  for (const file of ['watchdog-pty.log', 'pty-daemon.log']) {
    outputs.push(readFileSync(`${scene.state}/${file}`, 'utf8'));
  }
  expect(observer.raw).not.toMatch(/\x1b\[31m|\x1b\]0;/);
  for (const output of outputs) {
    expect(output).toContain('<b>');
    expect(output).not.toMatch(/hunter2|[\x00-\x09\x0b-\x1f]|\\u001b/);
    expect(output.length).toBeLessThan(20_000);
  }
  expect(await isAlive(hostile.pid)).toBe(false);
});
