import { mkdirSync, writeFileSync } from 'node:fs';
import { beforeEach, describe, expect, test } from 'vitest';
import { stateFile } from '../../../system/paths.ts';
import { AgentMachine, marksOf, useStateFolder } from '../../../testing/agents.ts';
import { findRepositories } from './repositories.ts';

let machine;
let home;
beforeEach(() => {
  home = useStateFolder();
  machine = new AgentMachine();
});

function repository(name) {
  mkdirSync(`${home}/${name}/.git`, { recursive: true });
  writeFileSync(`${home}/${name}/.git/HEAD`, '');
  return `${home}/${name}`;
}
const job = (...subjects) => [subjects.map(({ pid }) => pid), 'job', 'manual'];
const agentPids = async () => (await machine.report()).agents.map(({ pids }) => pids);

describe('a mark', () => {
  test.each(['claude', 'gemini', 'codex'])(
    'of %s makes a job its own while it lives, and a leftover after',
    async (name) => {
      const agent = machine.run(name);
      const wrapper = machine.job(agent, 'sh -c vite');
      const server = machine.child(wrapper, 'vite', { marks: {} });
      expect([await machine.list(), await agentPids()]).toEqual([[], [[agent.pid, wrapper.pid, server.pid]]]);
      machine.quit(agent);
      expect((await machine.report()).leftovers).toMatchObject([
        { pids: [wrapper.pid, server.pid], agent: name, name: 'vite', command: 'sh -c vite' },
      ]);
    },
  );

  test('never names a younger process that has the PID now', async () => {
    const agent = machine.run('claude');
    const left = machine.job(agent);
    machine.quit(agent);
    machine.run('claude', { pid: agent.pid, startId: 'later' });
    expect(await machine.list()).toEqual([job(left)]);
  });

  test('names an agent that Honk does not know by name, and one in a container', async () => {
    const renamed = machine.run('my-build');
    machine.run('vite', { marks: { CLAUDE_PID: String(renamed.pid) } });
    const contained = machine.run('claude', { innerPid: 300 });
    const inside = machine.run('vite', { marks: { CLAUDE_PID: '300' } });
    expect([await machine.list(), await agentPids()]).toEqual([[], [[contained.pid, inside.pid]]]);
  });

  test('of an outer agent keeps what an inner one left', async () => {
    const outer = machine.run('claude');
    const inner = machine.job(outer, 'codex');
    const left = machine.job(inner);
    machine.quit(inner);
    expect(await agentPids()).toEqual([[outer.pid, left.pid]]);
  });

  test('that a live agent carries too may have come through that one', async () => {
    const outer = machine.run('claude');
    const inner = machine.job(outer, 'aider');
    const own = machine.job(inner);
    machine.quit(outer);
    expect([await machine.list(), await agentPids()]).toEqual([[], [[inner.pid, own.pid]]]);
  });

  test('that names two PIDs stands while either lives', async () => {
    const outer = machine.run('claude');
    const inner = machine.job(outer, 'claude');
    machine.server(inner, 'docs-mcp', { parentPid: 1 });
    machine.quit(outer);
    expect(await machine.list()).toEqual([]);
  });

  test('is taken from a child where macOS withholds the wrapper’s environment', async () => {
    const agent = machine.run('claude');
    const wrapper = machine.job(agent, '/bin/sh -c vite', { marks: null });
    const server = machine.child(wrapper, 'vite', { marks: marksOf(agent, true) });
    machine.quit(agent);
    expect(await machine.list()).toEqual([job(wrapper, server)]);
  });

  test('on a subreaper makes no tree of all that it adopts', async () => {
    const agent = machine.run('claude');
    const manager = machine.job(agent, 'systemd --user');
    machine.child(manager, 'syncthing');
    machine.quit(agent);
    expect(await machine.list()).toEqual([]);
  });

  test('on PID 1 shows a sandbox, whose agent lives out of sight', async () => {
    const marks = { CODEX_THREAD_ID: 'thread' };
    Object.assign(machine.processes[0], { marks, descriptors: [] });
    machine.run('vite', { marks });
    expect(await machine.report()).toMatchObject({
      leftovers: [],
      warnings: [expect.stringContaining('sandbox')],
    });
  });

  test('counts under a subreaper', async () => {
    const subreaper = machine.run('tini -s');
    const agent = machine.child(subreaper, 'claude');
    const left = machine.job(agent, 'vite', { parentPid: subreaper.pid });
    machine.quit(agent);
    expect(await machine.list()).toEqual([job(left)]);
  });
});

describe('where nothing names the agent', () => {
  test.each([
    ['in the same repository', () => [repository('shop'), `${home}/shop/web`], false],
    ['in a submodule', () => [repository('shop'), repository('shop/lib')], false],
    ['in no repository', () => [home, repository('shop')], false],
    ['in another repository', () => [repository('blog'), repository('shop')], true],
  ])('an older one %s', async (_, folders, isLeft) => {
    const [ofOther, ofJob] = folders();
    machine.run('gemini', { folder: ofOther });
    const agent = machine.run('gemini', { folder: ofJob });
    const left = machine.job(agent);
    machine.quit(agent);
    expect(await machine.list()).toEqual(isLeft ? [job(left)] : []);
  });

  test('a younger one, another program’s or another task’s is not taken for it', async () => {
    machine.run('codex');
    machine.run('gemini', { marks: { AGENCY_WORKTREE_PATH: '/work/2-other' } });
    const agent = machine.run('gemini', { marks: { AGENCY_WORKTREE_PATH: '/work/1-demo' } });
    machine.job(agent);
    machine.quit(agent);
    machine.run('gemini', { marks: agent.marks });
    expect((await machine.report()).leftovers).toMatchObject([{ agent: 'gemini', task: '1-demo' }]);
  });

  test('one in another repository is taken for it after a cd from there, and otherwise named in the plan', async () => {
    const agent = machine.run('gemini', { folder: repository('shop') });
    const folder = repository('api');
    const afterCd = machine.job(agent, 'api', {
      folder,
      marks: { ...marksOf(agent, true), OLDPWD: agent.folder },
    });
    const other = machine.job(agent, 'api', { folder });
    expect((await machine.planToEnd({ mode: 'all' })).targets).toMatchObject([
      {
        pid: other.pid,
        risks: [`gemini (PID ${agent.pid}) is running in another project, and may have started it`],
      },
    ]);
    const { skipped } = await machine.planToEnd({ mode: 'named', targets: [{ pid: afterCd.pid }] });
    expect(skipped).toMatchObject([
      { reason: expect.stringContaining('it may belong to gemini'), run: expect.any(Array) },
    ]);
  });

  test('a guess is not written down as a sighting', async () => {
    const [first, second] = [machine.run('gemini'), machine.run('gemini')];
    machine.job(second);
    await machine.watch();
    machine.quit(first);
    expect(await machine.list()).toEqual([]);
  });
});

describe('a mark is second-hand', () => {
  test('under an editor that the agent opened, also once the job is detached', async () => {
    const agent = machine.run('claude');
    const editor = machine.job(agent, 'code .');
    machine.child(machine.child(editor, 'bash'), 'npm run dev');
    machine.job(agent, 'nohup make');
    await machine.watch();
    machine.quit(agent);
    expect(await machine.list()).toEqual([]);
  });

  test('for good, once it was seen under that editor', async () => {
    const agent = machine.run('claude');
    const editor = machine.job(agent, 'code .');
    const build = machine.child(editor, 'nohup make');
    await machine.watch();
    machine.quit(agent);
    machine.quit(editor);
    await machine.watch();
    machine.child(build, 'cc');
    expect(await machine.list()).toEqual([]);
  });

  test('for good, once it was seen to name that tmux server, or in the session of its pane', async () => {
    const agent = machine.run('claude');
    const tmux = machine.job(agent, 'tmux new -d');
    const marks = { ...tmux.marks, TMUX: `/tmp/default,${tmux.pid},0` };
    const pane = machine.runOn(machine.open(tmux), 'sh -c zsh', { parentPid: tmux.pid, marks });
    machine.run('make', { marks });
    machine.run('make', { marks: tmux.marks, sessionId: pane.pid });
    machine.quit(agent);
    await machine.watch();
    machine.quit(pane);
    machine.quit(tmux);
    expect(await machine.list()).toEqual([]);
  });

  test('where a person has typed it', async () => {
    const shell = machine.session(machine.run('kitty'));
    machine.child(shell, 'vite', { marks: { GEMINI_CLI: '1' } });
    expect(await machine.list()).toEqual([]);
  });

  test('under tmux only where TMUX names that server', async () => {
    const agent = machine.run('claude');
    const tmux = machine.job(agent, 'tmux new -d');
    machine.job(agent, 'make', { marks: { ...tmux.marks, TMUX: `/tmp/a,b/default,${tmux.pid},0` } });
    const own = machine.job(agent);
    machine.quit(agent);
    expect(await machine.list()).toEqual([job(own)]);
  });

  test('in a window that an unmarked host, or an unknown terminal, opened with it', async () => {
    const [editor, terminal, agent] = ['code', 'new-terminal', 'claude'].map((name) => machine.run(name));
    machine.job(agent, 'language-server', { parentPid: editor.pid });
    machine.runOn(machine.open(terminal), 'zsh', { parentPid: terminal.pid, marks: marksOf(agent, true) });
    machine.quit(agent);
    expect(await machine.list()).toEqual([]);
  });

  test('not because of Honk’s daemon, or of a younger host', async () => {
    const agent = machine.run('claude');
    machine.job(agent, 'node /opt/honk-daemon.js');
    const left = machine.job(agent);
    machine.job(agent, 'code .');
    machine.quit(agent);
    expect(await machine.list()).toEqual([job(left)]);
  });
});

describe('a sighting', () => {
  test('is all that shows whose an unmarked process is, and lasts while any of the agent does', async () => {
    const launcher = machine.run('aider');
    const worker = machine.child(launcher, 'aider');
    const seen = machine.child(worker, 'vite');
    await machine.watch();
    machine.child(worker, 'never-seen');
    machine.quit(worker);
    expect(await agentPids()).toEqual([[launcher.pid, seen.pid]]);
    machine.quit(launcher);
    await machine.watch();
    expect(await machine.list()).toEqual([job(seen)]);
  });

  test('is not inherited by the next process with that PID, and a damaged file is only a miss', async () => {
    const agent = machine.run('aider');
    const [gone, stays] = [machine.child(agent, 'vite'), machine.child(agent, 'tsc')];
    await machine.watch();
    machine.quit(agent);
    machine.quit(gone);
    machine.run('vite', { pid: gone.pid, startId: 'later' });
    expect(await machine.list()).toEqual([job(stays)]);
    writeFileSync(stateFile('seenByMonitor'), '{"version"');
    expect(await machine.list()).toEqual([]);
  });
});

describe('a task', () => {
  const marks = { AGENCY_WORKTREE_PATH: '/work/1-demo' };
  const start = (details) => {
    const host = machine.run('node /opt/honk-sessions.js');
    return machine.runOn(machine.open(host), 'sh', { parentPid: host.pid, marks, ...details });
  };

  test('owns what it started, whatever its agent is, but not what an earlier start left', async () => {
    const earlier = machine.run('vite', { marks });
    const shell = start();
    const own = machine.run('tsc', { marks });
    const { leftovers, agents } = await machine.report();
    expect(leftovers).toMatchObject([{ pid: earlier.pid, task: '1-demo', agent: 'an agent' }]);
    expect(agents).toMatchObject([{ pids: [shell.pid, own.pid], task: '1-demo' }]);
  });

  test.each([
    ['claude', 1],
    ['aider', 0],
  ])('that has stopped, with %s at work, has %i leftovers', async (name, count) => {
    machine.run(name, { marks, leadsSession: true });
    machine.run('vite', { marks });
    expect(await machine.list()).toHaveLength(count);
  });

  test('whose environment is withheld is taken for the owner', async () => {
    start({ marks: null });
    machine.run('vite', { marks });
    expect(await machine.list()).toEqual([]);
  });
});

test('a linked worktree is of its main checkout, and an empty .git is no repository', async () => {
  const shop = repository('shop');
  mkdirSync(`${home}/linked/src/.git`, { recursive: true });
  writeFileSync(`${home}/linked/.git`, `gitdir: ${shop}/.git/worktrees/linked\n`);
  mkdirSync(`${shop}/module`);
  writeFileSync(`${shop}/module/.git`, 'gitdir: ../.git/modules/module\n');
  const found = await findRepositories([`${home}/linked/src`, `${shop}/module`, `${home}/gone`, null]);
  expect(Object.fromEntries(found)).toEqual({
    [`${home}/linked/src`]: shop,
    [`${shop}/module`]: `${shop}/module`,
  });
});
