import fc from 'fast-check';
import { expect, test } from 'vitest';
import { outlineCommand } from './command-outline.ts';
import { readInvocation } from './invocation.ts';
import { withoutEnvironment } from './probes/darwin-arguments.ts';
import { ownName } from './programs.ts';

test.each([
  [
    ['node', '--no-warnings', '/bin/gemini', '-i', 'fix it', '--model=pro'],
    'node --no-warnings /bin/gemini -i … --model=…',
  ],
  [['/My Apps/Code Helper', '--type=utility', 'A=1'], '/My Apps/Code Helper --type=… …'],
  [['python3', '-m', 'http.server', '8000'], 'python3 -m http.server …'],
  [['mysql', '-phunter2', '-u', 'me'], 'mysql -p… -u …'],
  [['sh', '-c', 'deploy --with hunter2'], 'sh -c …'],
  [['x', '--', '--hunter2'], 'x -- …'],
  [['x', '--password', '--hunter2', '--Ab3dEf9'], 'x --password … …'],
  [['npm exec server --key hunter2'], 'npm … … --key …'],
])('%j is stored as %s', (argv, outline) => {
  expect(outlineCommand({ executable: argv[0].startsWith('/') ? argv[0] : '/bin/other', argv })).toBe(
    outline,
  );
});

test.each([
  [['sh', '-s', '--', 'hunter2']],
  [['python3', '-', 'hunter2']],
  [['deno', 'run', 'https://me:hunter2@host/x.ts?key=hunter2']],
  [['bun', '--token', 'hunter2', 'app.ts']],
  [['bun', '--define', 'K:"hunter2"', 'app.ts']],
  [['node', '--new-flag', 'hunter2', 'app.js']],
  [['python3', '-cprint(1)', 'hunter2']],
  [['python3', '-mserver', 'hunter2']],
  [['perl', '-esleep', 'hunter2']],
  [['me:hunter2@db worker']],
  [['KEY=hunter2 server']],
])('in %j, neither the outline nor the name takes a value for the program', (argv) => {
  const launch = { executable: '/bin/other', argv };
  expect(`${outlineCommand(launch)} ${ownName(readInvocation(launch))}`).not.toContain('hunter2');
});

test('no value after the script is kept, whatever it looks like', () => {
  const value = fc.tuple(fc.string(), fc.string()).map(([before, after]) => `${before}hunTer2${after}`);
  const flag = fc.constantFrom('-p', '-u', '--header', '--', 'run');
  const argument = fc.oneof(
    flag,
    value,
    value.map((each) => `--any=${each}`),
  );
  const keepsNone = (args) =>
    !outlineCommand({ executable: null, argv: ['node', 'app.js', ...args] }).includes('hunTer2');
  fc.assert(fc.property(fc.array(argument), keepsNone), { seed: 22, numRuns: 500 });
});

test('on macOS, what ps prints after a title is not taken for arguments, nor for their absence', () => {
  const argv = withoutEnvironment(['a', 'title', 'KEY=hunter2', 'and', 'more']);
  expect(argv).toEqual(['a', 'title', '…']);
  expect(readInvocation({ executable: '/bin/node', argv }).programArguments).toBeNull();
  const shell = readInvocation({ executable: '/bin/sh', argv: withoutEnvironment(['sh', 'a=b']) });
  expect(shell).toMatchObject({ script: null, interactiveShell: false });
  expect(withoutEnvironment(['x', '--a=b', 'http://h/?c=d'])).toHaveLength(3);
});

test.for(['1PASSWORD', '.hidden', 'npm_config_@scope:registry', 'M-CM-)', ''])(
  'on macOS, a variable named "%s" after a title is no argument either',
  (name) => {
    expect(withoutEnvironment(['title', `${name}=hunter2`, 'more'])).toEqual(['title', '…']);
  },
);
