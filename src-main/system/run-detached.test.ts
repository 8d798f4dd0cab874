import { expect, onTestFinished, test, vi } from 'vitest';
import { launchDetached, runDetached } from './detached.ts';

/** The service's side ends its process and talks to its parent, so here both are only recorded. */
async function runHere(start, { hasParent = true } = {}) {
  const { send, title } = process;
  const reports = [];
  const exit = vi.spyOn(process, 'exit').mockImplementation(() => {});
  onTestFinished(() => exit.mockRestore());
  const record = (report, onSent) => {
    reports.push(report);
    onSent();
  };
  process.send = hasParent ? record : undefined;
  await runDetached('honk-daemon', start).finally(() => Object.assign(process, { send, title }));
  return { reports, exitCodes: exit.mock.calls.flat() };
}

test.each([
  ['started', []],
  ['redundant', [0]],
])('a service that is %s says so, and stays only if it is needed', async (launch, exitCodes) => {
  expect(await runHere(async () => launch)).toEqual({ reports: [{ launch }], exitCodes });
});

test('one that fails exits with 1, with or without a parent to tell', async () => {
  const fail = () => Promise.reject(new Error('no socket'));
  expect(await runHere(fail)).toEqual({ reports: [{ error: 'no socket' }], exitCodes: [1] });
  expect((await runHere(fail, { hasParent: false })).reports).toEqual([]);
});

test.each([
  ["process.send({ error: 'no socket' }, () => process.exit(1))", 'no socket'],
  ['process.exit(1)', 'exited while starting'],
])('the launcher reports a service that does %s', async (script, message) => {
  await expect(launchDetached(['-e', script], {})).rejects.toThrow(message);
});
