import { syncBuiltinESMExports } from 'node:module';
import os from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';
import { logTo } from '../../system/log.ts';
import { maskLine, readIdentity } from './masking.ts';

const FOLDER = '/var/folders/zz/T/honk-self-test-01';
const IDENTITY = { homes: ['/Users/j.doe'], users: ['j.doe', ''], hosts: ['j.doe-mac.local', 'j.doe-mac'] };

test.each([
  [`ENOENT, open '${FOLDER}/state/x'`, `ENOENT, open '<test folder>/state/x'`],
  ['no /Users/j.doe/bin/lldb', 'no ~/bin/lldb'],
  ['j.doe@j.doe-mac.local, on j.doe-mac', '<user>@<host>, on <host>'],
  ['/Volumes/work/j.doe/honk', '/Volumes/work/<user>/honk'],
  ['jxdoe and j.does', 'jxdoe and j.does'],
  ['git --token abc ghp_0123456789abcdefghij', 'git --token *** ***'],
  ['\x1b[2J', '\\x1b[2J'],
])('masks %j', (line, masked) => {
  expect(maskLine(line, FOLDER, IDENTITY)).toBe(masked);
});

test('leaves the names that are nobody’s', () => {
  const identity = { homes: ['/root'], users: ['root'], hosts: ['localhost'] };
  expect(maskLine('as root on localhost', FOLDER, identity)).toBe('as root on localhost');
});

test.each([
  ['ENOENT', 0],
  ['EIO', 1],
])('a look-up of the user that gives %s logs %i lines', (code, count) => {
  const log = vi.fn<(line: string) => void>();
  logTo(log);
  const userInfo = vi.spyOn(os, 'userInfo').mockImplementation(() => {
    throw Object.assign(new Error(`uv_os_get_passwd returned ${code}`), { info: { code } });
  });
  syncBuiltinESMExports();
  onTestFinished(() => {
    userInfo.mockRestore();
    syncBuiltinESMExports();
  });
  expect(readIdentity().homes).toContain(os.homedir());
  expect(log).toHaveBeenCalledTimes(count);
});
