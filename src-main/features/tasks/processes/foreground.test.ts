import { expect, test } from 'vitest';
import { runInForeground } from './foreground.ts';

const run = (command, capturesOutput = true) =>
  runInForeground(command, { folder: '/', env: { PATH: process.env.PATH }, capturesOutput });

test('each ending has the code that a shell gives it', async () => {
  expect(await run(['sh', '-c', 'pwd; exit 3'])).toEqual({
    exitCode: 3,
    stdout: '/\n',
    stderr: '',
    problem: null,
  });
  expect(await run(['no-such-program'], false)).toMatchObject({
    exitCode: 127,
    problem: 'no-such-program was not found',
  });
  expect(await run(['/dev/null'])).toMatchObject({ exitCode: 126 });
});

test('SIGTERM is passed on, and the SIGINT that a terminal has sent it already is not', async () => {
  const before = process.listeners('SIGTERM');
  const running = run(['sleep', '600']);
  const [listener] = process.listeners('SIGTERM').filter((each) => !before.includes(each));
  listener('SIGINT');
  listener('SIGTERM');
  expect((await running).exitCode).toBe(143);
  expect(process.listeners('SIGTERM')).toEqual(before);
});
