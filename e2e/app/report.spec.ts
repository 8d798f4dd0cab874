import { MAX_COPIED_LENGTH } from '../../src-main/contract/app/ipc.ts';
import { expect, launchApp, needsLinuxDesktop, test } from '../support/app.ts';

test('a bug report reaches the clipboard, and a flood does not', async ({ scene }) => {
  // Anywhere else, it would overwrite the clipboard of whoever runs the tests.
  needsLinuxDesktop();
  const agent = await scene.holder('gemini', { masters: 9 });
  const { app, page } = await launchApp(scene);
  const ask = (...request) => page.evaluate((each) => window.honk.request(...each), request);

  const { value: report } = await ask('bugReport', { pid: agent.pid });
  expect(report.markdown).toContain('holds 9 unused pseudo-terminals');
  await ask('copy', report.markdown);
  const copyLetters = (length) => window.honk.request('copy', 'x'.repeat(length));
  const flood = await page.evaluate(copyLetters, MAX_COPIED_LENGTH + 1);
  expect(flood).toEqual({ error: expect.stringContaining('malformed') });
  expect(await app.evaluate(({ clipboard }) => clipboard.readText())).toBe(report.markdown);
  expect(await ask('bugReport', { pid: agent.pid, start_id: 'earlier' })).toEqual({
    error: `PID ${agent.pid} has exited.`,
  });
});
