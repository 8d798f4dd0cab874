import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { expect } from 'vitest';
import { until } from '../../e2e/support/until.ts';
import { liveTest as test } from '../testing/live.ts';
import { LogFile } from './log-file.ts';

test('rotation keeps two old logs, and deletes nothing else in the folder', async ({ scene: { home } }) => {
  writeFileSync(`${home}/watchdog-pty.log`, 'the audit trail');
  for (let round = 0; round < 4; round++) {
    const log = new LogFile(`${home}/a.log`);
    log.write('x'.repeat(1_100_000));
    await log.close();
  }
  expect(readdirSync(home)).toEqual(['a.log', 'a.log.1', 'a.log.2', 'watchdog-pty.log']);
});

test('a log that was deleted is made again', async ({ scene: { state } }) => {
  const echo = new PassThrough();
  const log = new LogFile(`${state}/a.log`, echo);
  log.write('before');
  await until(() => readFileSync(`${state}/a.log`, 'utf8').includes('before'));
  rmSync(state, { recursive: true });
  log.write('after');
  await log.close();
  expect(readFileSync(`${state}/a.log`, 'utf8')).toMatch(/^\S+ after\n$/);
  expect(String(echo.read())).toMatch(/before\n\S+ after\n$/);
});

test('a log that cannot be written stops nothing', async ({ scene: { state } }) => {
  writeFileSync(state, 'not a folder');
  const log = new LogFile(`${state}/a.log`);
  log.write('lost');
  await log.close();
  expect(readFileSync(state, 'utf8')).toBe('not a folder');
});
