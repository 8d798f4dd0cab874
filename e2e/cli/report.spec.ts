import { execa } from 'execa';
import { expectToMatchSchema } from '../support/schemas.ts';
import { expect, needsDebugger, test } from '../support/test.ts';

test('the report masks the command, and its check gives the count that it states', async ({ scene }) => {
  const agent = await scene.holder('gemini', { masters: 9, jobs: 1 }, ['--api-key', 'hunter2']);
  const { stdout, exitCode } = await scene.honk(['watchdog', 'pty', 'report', '--pid', String(agent.pid)]);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/^# `gemini` holds 9 unused pseudo-terminals/);
  expect(stdout).toContain('~/gemini --api-key …');
  expect(stdout).not.toContain(scene.home);
  const [, stated, check] = /of which it had (\d+) here[^]*```sh\n(.*)\n```/.exec(stdout);
  expect((await execa('sh', ['-c', check])).stdout).toBe(stated);
});

test('after a release, it says how many of the descriptors are duplicates', async ({ scene }) => {
  needsDebugger();
  const agent = await scene.holder('gemini', { masters: 9 });
  const report = async () => (await scene.pty('report', '--pid', agent.pid)).facts.markdown;
  expect(await report()).not.toContain('duplicate');
  expect((await scene.pty('release', '--pid', agent.pid, '--route', 'debugger')).facts.freed_ptys).toBe(8);
  expect(await report()).toMatch(/held 9 pseudo[^]*of which it had 9 here[^]*includes 8 duplicates/);
});

test('growth comes from the history that a monitor has left', async ({ scene }) => {
  const agent = await scene.holder('gemini', { masters: 25 });
  await scene.startDaemon();
  await expect.poll(() => scene.cache()?.scan_number).toBeGreaterThan(0);
  await scene.pty('daemon', '--stop');
  const { default: Database } = await import('libsql');
  const history = new Database(`${scene.state}/history.db`);
  history.exec('UPDATE owner_samples SET time = time - 600000, ptys = 5');
  history.close();
  const { facts } = await scene.pty('report', '--pid', agent.pid);
  expectToMatchSchema('pty-report.v1.json', facts);
  expect(facts.markdown).toContain('about 2 terminals a minute, measured: from 5 to 25 in 10 minutes');
});

test('it needs a PID, of a process that is there', async ({ scene }) => {
  expect(await scene.pty('report')).toMatchObject({ exitCode: 2, summary: expect.stringContaining('--pid') });
  expect(await scene.pty('report', '--pid', 5_000_000)).toMatchObject({
    exitCode: 30,
    summary: 'No process has PID 5000000.',
  });
});
