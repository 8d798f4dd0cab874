import { expect, test } from 'vitest';
import { recoverMarks } from './procfs-crash-handlers.ts';

const MARKS = { GEMINI_CLI: '1' };
const subject = (executable, inode, ...args) => ({ executable, argv: [executable, ...args], inode });

/** The handler's socket is descriptor 5, and its peer is the inode `far`. */
async function recovered(others, handlerMarks = MARKS, flag = '--initial-client-fd=5') {
  const handler = subject('/opt/chrome/chrome_crashpad_handler', 'near', flag);
  const peers = { of: async () => new Map([['near', 'far']]) };
  const channelsOf = ({ inode }) => [{ fd: 5, kind: 'socket', inode }];
  return [...(await recoverMarks(new Map([[handler, handlerMarks], ...others]), channelsOf, peers))];
}

test('a browser that has wiped its environment gets the marks of its own crash handler', async () => {
  const browser = subject('/opt/chrome/chrome', 'far');
  const others = [
    [browser, {}],
    [subject('/opt/chrome/chrome', 'another'), {}],
    [subject('/usr/bin/viewer', 'far'), {}],
    [subject(null, 'far'), {}],
    [subject('/opt/chrome/chrome', 'far'), { TMUX: 'its own' }],
  ];
  expect(await recovered(others)).toEqual([[browser, MARKS]]);
});

test('but none from a handler that no agent started, or that names no socket', async () => {
  const others = [[subject('/opt/chrome/chrome', 'far'), {}]];
  expect(await recovered(others, { TMUX: 'x', OLDPWD: '/' })).toEqual([]);
  expect(await recovered(others, MARKS, '--monitor-self')).toEqual([]);
});
