import { expect, test } from 'vitest';
import { parseLsof, parsePs } from './darwin-formats.ts';

test.each([
  ['/cafM-CM-)/a.js', '/café/a.js'],
  ['/M-dM-=\\240M-eM-%M-=/M-bM^@M^T', '/你好/—'],
  ['/M-pM^_M-*M-?', '/🪿'],
  ['/LLM-tools/ARM-M-A \\012', '/LLM-tools/ARM-M-A \\012'],
])('ps prints %s for %s', (printed, command) => {
  const line = `610 1 501 4084 ?? S 0.1 2048 Wed Jul  8 15:37:10 2026 ${printed}`;
  expect(parsePs(line)).toMatchObject([{ command }]);
});

test('lsof’s folder and executable are read back too', () => {
  const files = parseLsof('p610\nfcwd\nn/caf\\xc3\\xa9\nftxt\nn/\\xe4\\xbd\\xa0/bot');
  expect(files.get(610)).toMatchObject({ folder: '/café', executable: '/你/bot' });
});

test('an error that lsof prints for a folder is no folder', () => {
  const files = parseLsof('p610\nfcwd\nncwd|rtd info error: Operation timed out');
  expect(files.get(610)).toMatchObject({ folder: null, hasStalled: true });
});
