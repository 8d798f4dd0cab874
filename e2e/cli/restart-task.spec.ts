import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { openRepository } from '../support/repository.ts';
import { isAlive, readJsonLines } from '../support/scene.ts';
import { expectToMatchSchema } from '../support/schemas.ts';
import { expect, test } from '../support/test.ts';
import { until } from '../support/until.ts';

/** As Gemini is, a launcher with a worker. The worker leaks unless it was resumed, and notes each start. */
const AGENT = `#!${process.execPath}
const fs = require('node:fs');
const args = process.argv.slice(2);
if (!process.env.IS_WORKER) {
  const env = { ...process.env, IS_WORKER: '1' };
  require('node:child_process').spawnSync(process.execPath, [__filename, ...args], { env, stdio: 'inherit' });
} else {
  const { O_RDWR, O_NOCTTY } = fs.constants;
  if (!args.includes('--again')) for (let n = 0; n < 12; n++) fs.openSync('/dev/ptmx', O_RDWR | O_NOCTTY);
  const start = { launcher: process.ppid, worker: process.pid, args, key: process.env.KEY };
  fs.appendFileSync(process.env.HOME + '/starts', JSON.stringify(start) + '\\n');
  process.stdin.resume();
}
`;

async function leakingTask(scene) {
  const repository = await openRepository(scene);
  const program = `${scene.home}/bin/gemini`;
  mkdirSync(`${scene.home}/bin`);
  writeFileSync(program, AGENT, { mode: 0o755 });
  repository.configure(
    `[agents.leaky]\ncommand = ["${program}"]\nprompt = ["{prompt}"]\nresume = ["--again"]\n`,
  );
  scene.withoutDebugger();
  await repository.agency(['daemon', 'start'], { reject: true });
  const args = ['run', 'fix', '--agent', 'leaky', '--prompt', 'Fix it'];
  await repository.agency(args, { reject: true, env: { KEY: 'of the first start' } });

  const start = async (index) => {
    await until(() => readJsonLines(`${scene.home}/starts`).length > index);
    return readJsonLines(`${scene.home}/starts`)[index];
  };
  return { ...repository, program, start, ...(await start(0)) };
}

test('restarting a task frees its worker’s leak, and resumes it as it was started', async ({ scene }) => {
  const { launcher, worker, start, statusOf } = await leakingTask(scene);
  const shown = await scene.pty('show');
  const { remedies } = shown.facts.suspected_leaks.find(({ pid }) => pid === worker);
  expect(remedies).toContainEqual({ kind: 'restart', available: true, frees: 12, reason: null });
  const plan = await scene.honk(['watchdog', 'pty', 'restart', '--pid', String(worker), '--plan']);
  expect([plan.stdout, await isAlive(worker)]).toEqual([expect.stringContaining('restart 1 task'), true]);

  const { facts, exitCode } = await scene.pty('restart', '--pid', worker);
  expectToMatchSchema('pty-restart.v1.json', facts);
  expect(facts).toMatchObject({
    freed_ptys: 12,
    restarted: [{ pid: launcher, task: '1-fix', success: true }],
  });
  expect([exitCode, await isAlive(launcher), await isAlive(worker)]).toEqual([0, false, false]);
  expect(await start(1)).toMatchObject({ args: ['--again'], key: 'of the first start' });
  expect(await statusOf('fix')).toBe('running');
  expect(scene.audit().map(({ outcome }) => outcome)).toEqual([undefined, 'restarted']);
});

test('a restart that fails says why, and whether the agent has ended', async ({ scene }) => {
  const { launcher, worker, program } = await leakingTask(scene);
  rmSync(program);
  const { facts, exitCode } = await scene.pty('restart', '--pid', worker);
  const outcome = (await isAlive(launcher)) ? 'failed' : 'ended';
  expect(exitCode).toBe(30);
  expect(facts.restarted).toMatchObject([{ outcome, summary: expect.stringContaining('was not found') }]);
});
