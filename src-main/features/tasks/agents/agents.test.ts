import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Command } from 'commander';
import { execa } from 'execa';
import { parse } from 'smol-toml';
import { expect, onTestFinished, test, vi } from 'vitest';
import { logTo } from '../../../system/log.ts';
import { liveTest } from '../../../testing/live.ts';
import { commandOf, hasConversation, isInstalled, resolveAgents, withoutRejectedFlag } from './agents.ts';
import { hookCommand } from './hook-command.ts';

const PRESETS = resolveAgents([]);
const conversation = randomUUID();

function commandFor(agent, details = {}) {
  const start = { worktree: '/nowhere/1-fix', env: { HOME: '/nowhere' }, prompt: '', resumes: false };
  return commandOf(agent, { ...start, conversation, ...details });
}

/** A worktree that is reached through a link, and a way to write the agent's files. */
function home(scene) {
  const folder = `${scene.home}/1-fix`;
  mkdirSync(folder);
  symlinkSync(folder, `${scene.home}/link`);
  const write = (name, text = '') => {
    mkdirSync(path.dirname(`${scene.home}/${name}`), { recursive: true });
    writeFileSync(`${scene.home}/${name}`, text);
  };
  return { folder, write, where: { worktree: `${scene.home}/link`, env: scene.env, conversation } };
}

function codexSettings(details) {
  const command = commandFor(PRESETS.get('codex'), details);
  return parse(command.filter((_, index) => command[index - 1] === '-c').join('\n'));
}

test('the released names lead, and fake is last', () => {
  const names = [...PRESETS.keys()];
  expect([...names.slice(0, 3), names.at(-1)]).toEqual(['claude-code', 'codex', 'gemini', 'fake']);
  expect(isInstalled(PRESETS.get('fake'), process.env)).toBe(true);
  expect(isInstalled(PRESETS.get('codex'), { PATH: '/nowhere' })).toBe(false);
});

test.each([...PRESETS].filter(([, { prompt }]) => prompt.length > 0))(
  '%s gets a prompt as one argument that is no option',
  (_, agent) => {
    const prompt = '--help $& {prompt}\n"$(id)"';
    const [before, last] = commandFor(agent, { prompt }).slice(-2);
    expect(before === '--' ? last : /^--[a-z-]+=(.*)$/s.exec(last)?.[1]).toBe(prompt);
    expect(commandFor(agent, { prompt, resumes: true }).join()).not.toContain('--help');
    expect(commandFor(agent)).not.toContain(before === '--' ? '--' : last.replace(prompt, ''));
  },
);

test('a prompt of one word is not taken for a subcommand', () => {
  const chat = vi.fn();
  const program = new Command().allowUnknownOption().argument('[words...]').action(chat);
  program.command('update').action(() => {});
  program.parse(commandFor(PRESETS.get('claude-code'), { prompt: 'update' }).slice(-2), { from: 'user' });
  expect(chat.mock.calls[0][0].join().trim()).toBe('update');
});

test('a table with a command inherits nothing, and one without changes only what it names', () => {
  const agents = resolveAgents([
    { codex: { command: ['mine'] }, gemini: { resume: ['--again'] }, own: { command: ['own', '-v'] } },
    { own: { prompt: ['{prompt}'] } },
  ]);
  const commands = (name) =>
    [false, true].map((resumes) => commandFor(agents.get(name), { prompt: 'go', resumes }));
  expect(commands('codex')).toEqual([['mine'], ['mine']]);
  expect(commands('gemini')).toEqual([
    ['gemini', '--prompt-interactive=go'],
    ['gemini', '--again'],
  ]);
  expect(commands('own')).toEqual([
    ['own', '-v', 'go'],
    ['own', '-v'],
  ]);
  expect(() => resolveAgents([{ typo: { resume: [] } }])).toThrow('agents.typo is no preset');
});

test('Claude’s hooks call this Honk, as Node also when it is Electron', () => {
  const command = commandFor(PRESETS.get('claude-code'));
  const { hooks } = JSON.parse(command[command.indexOf('--settings') + 1]);
  expect(hooks.PermissionRequest[0].hooks[0].command).toMatch(
    /dist\/node\/honk\.js'? agency hook needs_you$/,
  );

  const versions = vi.spyOn(process, 'versions', 'get').mockReturnValue({ electron: '45' });
  onTestFinished(() => versions.mockRestore());
  expect(hookCommand('done')).toMatch(
    /^env -u NODE_OPTIONS -u NODE_REPL_EXTERNAL_MODULE ELECTRON_RUN_AS_NODE=1 /,
  );
});

liveTest('Claude resumes the latest of its worktree, or its own by name after a move', async ({ scene }) => {
  const { folder, write, where } = home(scene);
  const claude = PRESETS.get('claude-code');
  const project = `.claude/projects/${folder.replaceAll(/\W|_/g, '-')}`;
  write(`${project}/${randomUUID()}.jsonl`);
  expect(await hasConversation(claude, where)).toBe(false);
  expect(commandFor(claude, where).slice(-2)).toEqual(['--session-id', conversation]);

  write(`${project}/${conversation}.jsonl`);
  expect(await hasConversation(claude, where)).toBe(true);
  expect(commandFor(claude, { ...where, resumes: true }).slice(3)).toEqual(['--continue']);
  const moved = { ...where, worktree: '/moved/1-fix', resumes: true };
  expect(commandFor(claude, moved).slice(3)).toEqual(['--resume', conversation]);
  const ownWay = resolveAgents([{ 'claude-code': { resume: ['-r'] } }]).get('claude-code');
  expect(commandFor(ownWay, moved).slice(3)).toEqual(['-r']);
});

liveTest('Codex has a conversation when a transcript began in this worktree', async ({ scene }) => {
  const { folder, write, where } = home(scene);
  const codex = PRESETS.get('codex');
  const begin = (name, cwd) =>
    write(`.codex/sessions/2026/01/02/${name}.jsonl`, JSON.stringify({ payload: { cwd } }));
  expect(await hasConversation(codex, where)).toBe(false);
  begin('later', `${folder}-more`);
  expect(await hasConversation(codex, where)).toBe(false);
  begin('earlier', folder);
  expect(await hasConversation(codex, where)).toBe(true);
  expect(commandFor(codex, { ...where, resumes: true })).toEqual(
    expect.arrayContaining(['--no-daemon', '--last']),
  );
});

liveTest('Codex is done only after a turn of a thread that it keeps', async ({ scene }) => {
  const { write, where } = home(scene);
  write('.codex/sessions/2026/01/02/rollout-kept.jsonl');
  const [shell, flag, script, ...rest] = codexSettings(where).notify;
  const echoing = script.replace(hookCommand('done'), 'echo done');
  const report = async (thread) => {
    const payload = JSON.stringify({ 'thread-id': thread, 'input-messages': ['"thread-id":"kept" $(id)'] });
    return (await execa(shell, [flag, echoing, ...rest, payload], { reject: false })).stdout;
  };
  expect([await report('kept'), await report('title')]).toEqual(['done', '']);
});

liveTest('a person’s own notify command for Codex still gets each report', async ({ scene }) => {
  const { write, where } = home(scene);
  write('.codex/config.toml', 'notify = ["printf", "%s|", "two words"]');
  const [shell, ...rest] = codexSettings(where).notify;
  expect((await execa(shell, [...rest, '{"a": "$b"}'])).stdout).toBe('two words|{"a": "$b"}|');

  logTo(vi.fn());
  write('.codex/config.toml', 'notify = [');
  expect(codexSettings(where)).toEqual({ tui: expect.objectContaining({ notifications: true }) });
});

test.for([
  ["error: unexpected argument '--no-daemon' found", ['-c']],
  ["error: unexpected argument '-c' found", ['--no-daemon']],
  ['Error: unknown configuration field `notify` for -c/--config.', ['--no-daemon']],
])('after "%s", Codex is tried once more without that flag', ([text, kept]) => {
  const ending = { status: 'failed', screen: { text: `a warning\n${text}` } };
  const next = withoutRejectedFlag(PRESETS.get('codex'), ending);
  expect([...new Set(commandFor(next).filter((word) => word.startsWith('-')))]).toEqual(kept);
  expect(withoutRejectedFlag(next, ending)).toBeNull();
  expect(withoutRejectedFlag(PRESETS.get('codex'), { ...ending, status: 'completed' })).toBeNull();
});

test('a flag of the task’s own that takes a list swallows neither the prompt nor a subcommand', () => {
  const start = { worktree: '/nowhere', env: { HOME: '/nowhere' }, prompt: 'Fix it', conversation };
  for (const name of ['claude-code', 'codex', 'gemini']) {
    for (const resumes of [false, true]) {
      const command = commandOf(PRESETS.get(name), { ...start, resumes }, ['--list', 'one']);
      expect(command[command.indexOf('one') + 1]).toMatch(/^-/);
    }
  }
});

liveTest.for(['a note', 'a hash'])(
  'Gemini’s chat is found by %s, once it has a message',
  async (way, { scene }) => {
    const { folder, write, where } = home(scene);
    const gemini = PRESETS.get('gemini');
    const project = `.gemini/tmp/${way === 'a hash' ? createHash('sha256').update(folder).digest('hex') : 'fix'}`;
    if (way === 'a note') write(`${project}/.project_root`, folder);
    write('.gemini/tmp/other/logs.json', '[{}]');
    write('.gemini/tmp/other/chats/session.jsonl');
    write(`${project}/chats/session.jsonl`);
    expect(await hasConversation(gemini, where)).toBe(false);
    write(`${project}/logs.json`, '[{"type": "user"}]');
    expect(await hasConversation(gemini, where)).toBe(true);
  },
);

liveTest(
  'it cannot be told of an unknown agent, nor from a broken file, which is logged',
  async ({ scene }) => {
    const { folder, write, where } = home(scene);
    const log = vi.fn();
    logTo(log);
    write('.gemini/tmp/fix/.project_root', folder);
    write('.gemini/tmp/fix/logs.json', '[{');
    for (const name of ['aider', 'gemini']) {
      expect(await hasConversation(PRESETS.get(name), where)).toBeNull();
    }
    expect(log).toHaveBeenCalledOnce();
  },
);
