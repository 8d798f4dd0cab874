import { expect, test } from 'vitest';
import { settingsSchema } from '../../contract/settings/settings.ts';
import { createLabeller } from './programs.ts';

const label = (argv, executable = argv[0], settings = {}) =>
  createLabeller(settingsSchema.parse(settings))({ argv, executable });

test.each([
  ['node /usr/local/bin/copilot-agent', 'agent', 'copilot'],
  ['/Applications/Claude.app/Contents/MacOS/Claude', 'agent', 'claude'],
  ['node --no-warnings=DEP0040 /usr/local/bin/gemini', 'agent', 'gemini'],
  ['node -r hooks /lib/node_modules/@google/gemini-cli/dist/index.js', 'agent', 'gemini'],
  ['bun run /x/node_modules/.bin/opencode', 'agent', 'opencode'],
  ['python3.12 -m aider', 'agent', 'aider'],
  ['bash /usr/bin/cursor-agent', 'agent', 'cursor-agent'],
  ['/nix/store/abc-claude-code-2.1/bin/.claude-unwrapped', 'agent', 'claude'],
  ['node /nix/store/abc/bin/..gemini-wrapped-wrapped', 'agent', 'gemini'],
  ['/nix/store/abc/bin/.kitty-wrapped', 'host', 'kitty'],
  ['/bin/claude-wrapped', 'other', 'claude-wrapped'],
  ['/home/me/.local/share/cursor-agent/versions/2026.01/agent', 'agent', 'cursor-agent'],
  ['node /home/me/.local/share/cursor-agent/versions/2026.01/index.js', 'agent', 'cursor-agent'],
  ['/home/me/.local/share/cursor-agent/versions/2026.01/node server.js', 'other', 'server.js'],
  ['/usr/bin/agent', 'other', 'agent'],
  ['/Applications/ChatGPT.app/Contents/MacOS/ChatGPT', 'agent', 'codex'],
  ...['amp', 'goose', 'qwen', 'droid', 'crush'].map((name) => [name, 'agent', name]),
  ['kiro-cli chat', 'agent', 'kiro'],
  ['vim copilot-notes.md', 'host', 'vim'],
  ['less claude', 'other', 'less'],
  ['ssh-agent', 'other', 'ssh-agent'],
  ['/home/claude/bin/x', 'other', 'x'],
  ['node /home/me/gemini/server.js', 'other', 'server.js'],
  ['node server.js claude', 'other', 'server.js'],
  ['node --require claude server.js', 'other', 'server.js'],
  ['node -e gemini', 'other', 'node'],
  ['sh -c claude', 'other', 'sh'],
  ['node /x/node_modules/@google/gemini-cli/node_modules/esbuild/bin/run', 'other', 'esbuild'],
  ['/Applications/Cursor.app/Contents/Resources/node /x/copilot', 'host', 'copilot'],
])('%s is %s, named %s', (command, kind, name) => {
  expect(label(command.split(' '))).toMatchObject({ kind, name });
});

test('argv[0] names an agent whose executable is a bare version', () => {
  expect(label(['claude'], '/home/me/.local/share/claude/versions/2.1.37')).toMatchObject({ kind: 'agent' });
});

test.each(['watcher /srv/claude', '/usr/bin/other --dir=/srv/claude'])(
  'the title "%s" makes no agent',
  (title) => {
    expect(label([title], '/usr/bin/node').kind).toBe('other');
    expect(label([title], null).kind).toBe('other');
  },
);

test('settings extend the table, and a host beats an agent', () => {
  const settings = { programs: { agents: ['MY-BOT*'], hosts: ['gemini'] } };
  expect(label(['node', '/x/my-bot.js'], '/bin/node', settings).kind).toBe('agent');
  expect(label(['/my-bot/x'], undefined, settings).kind).toBe('other');
  expect(label(['gemini'], undefined, settings).kind).toBe('host');
});
