import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { debuggerObstacle } from '../../scripts/lib/debuggers.ts';
import { withhold } from '../../src-main/system/descriptors.ts';
import { startAbandoned, startHolder } from './holder.ts';
import { removeLiveFolder } from './remove.ts';
import { until } from './until.ts';

export const ROOT = path.resolve(import.meta.dirname, '../..');
export const HONK = path.join(ROOT, 'dist/node/honk.js');
export const isLinux = process.platform === 'linux';
/** Whether the test has a process table and a PTY pool to itself. */
export const isSandboxed = process.env.HONK_TEST_SANDBOX === '1';
/** Whether gdb is installed here, and may attach. */
export const canDebug = isLinux && debuggerObstacle('gdb') === null;

/** A throw-away home, and the real processes that one test starts in it. */
export class Scene {
  home = fs.realpathSync(fs.mkdtempSync(path.join(isLinux ? tmpdir() : '/tmp', 'honk-')));
  state = path.join(this.home, 'state');
  config = path.join(this.home, 'config.toml');
  env: Record<string, string> = {
    HOME: this.home,
    PATH: process.env.PATH ?? '',
    TERM: 'xterm-256color',
    LANG: 'C.UTF-8',
    HONK_STATE_DIR: this.state,
    HONK_CONFIG: this.config,
    ...(isSandboxed ? {} : { HONK_SCOPE: this.home }),
  };
  cli = [process.execPath, HONK];
  #cleanups = [];

  onClose(cleanup) {
    this.#cleanups.push(cleanup);
  }

  async close() {
    for (const cleanup of this.#cleanups.toReversed()) await cleanup();
    await removeLiveFolder(this.home);
  }

  /** Starts a process that ends with the test. */
  spawn(file, args, env = {}, streams = 'pipe') {
    // A pipe that the test runner inherited would be passed on, and make every agent look in use.
    const stdio = [streams, streams, streams, ...withhold(3, survivesExec)];
    const child = spawn(file, args, { cwd: this.home, env: { ...this.env, ...env }, detached: true, stdio });
    const exited = once(child, 'exit');
    this.onClose(() => {
      child.kill('SIGKILL');
      return exited;
    });
    const lines = child.stdout && createInterface(child.stdout)[Symbol.asyncIterator]();
    return Object.assign(child, { exited, nextLine: async () => (await lines.next()).value });
  }

  /** Ends, with the test, a process that one of its processes started. */
  async adopt(pid) {
    const started = await startTime(pid);
    this.onClose(async () => {
      if (started && (await startTime(pid)) === started) killUnlessGone(pid);
      await until(async () => !started || (await startTime(pid)) !== started);
    });
  }

  /** Starts a program with this name that holds PTYs; see fixtures/holder.mjs. */
  holder(name, wish, args = [], env = {}) {
    return startHolder(this, name, wish, args, env);
  }

  /** The same, with nothing that speaks for its being in use. */
  abandoned(name, wish) {
    return startAbandoned(this, name, wish);
  }

  /** Makes every terminal in the private pool look untouched for an hour. */
  ageTerminals() {
    if (!isSandboxed) throw new Error('Only a private pool may be aged.');
    const then = Date.now() / 1000 - 3600;
    for (const name of fs.readdirSync('/dev/pts').filter((each) => each !== 'ptmx')) {
      fs.utimesSync(`/dev/pts/${name}`, then, then);
    }
  }

  /** As on a machine where none is installed. */
  withoutDebugger() {
    this.env.HONK_DEBUGGER = path.join(this.home, 'no-debugger');
  }

  settings(text) {
    fs.writeFileSync(`${this.config}.new`, text);
    fs.renameSync(`${this.config}.new`, this.config);
  }

  honk(args, options = {}) {
    const env = { ...this.env, ...options.env };
    return execa(this.cli[0], [...this.cli.slice(1), ...args], {
      cwd: this.home,
      stdin: 'ignore',
      reject: false,
      ...options,
      env,
      extendEnv: false,
    });
  }

  /** Runs `honk watchdog pty … --json`. */
  async pty(...args) {
    const { stdout, exitCode } = await this.honk(['watchdog', 'pty', ...args.map(String), '--json']);
    return { ...JSON.parse(stdout), exitCode };
  }

  /** Runs a streaming command with --json, and collects its events. */
  stream(...args) {
    const child = this.spawn(process.execPath, [HONK, ...args.map(String), '--json']);
    const events = [];
    const next = async (name) => {
      do events.push(JSON.parse(await child.nextLine()));
      while (events.at(-1).event !== name);
      return events.at(-1);
    };
    const finish = async () => {
      child.kill('SIGINT');
      await next('monitor_stop');
      const [exitCode] = await child.exited;
      return exitCode;
    };
    return { child, events, next, finish };
  }

  async startDaemon(...flags) {
    const result = await this.pty('daemon', '--start', ...flags);
    if (result.facts.daemon_pid) await this.adopt(result.facts.daemon_pid);
    return result;
  }

  cache() {
    return readJsonLines(path.join(this.state, 'pty-cache.json'))[0];
  }

  /** Waits until the monitor has finished this many more scans. */
  async scans(count) {
    const goal = this.cache().scan_number + count;
    await until(() => this.cache().scan_number >= goal);
  }

  audit() {
    return readJsonLines(path.join(this.state, 'watchdog-pty.log'));
  }
}

/** A process may exit by itself at any moment, as when its parent has just been ended. */
export function killUnlessGone(pid) {
  try {
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

export function readJsonLines(file) {
  const text = fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** On macOS, Node passes on no descriptor that it was not asked to. */
function survivesExec(fd) {
  const O_CLOEXEC = 0o2000000;
  const info = `/proc/self/fdinfo/${fd}`;
  if (!fs.existsSync(info)) return false;
  const [, flags] = /^flags:\s*(\d+)/m.exec(fs.readFileSync(info, 'utf8'));
  return (parseInt(flags, 8) & O_CLOEXEC) === 0;
}

async function startTime(pid) {
  const { stdout } = await execa('ps', ['-o', 'stat=', '-o', 'lstart=', '-p', String(pid)], {
    reject: false,
  });
  const [, state, started] = /^\s*(\S+)\s+(.*)/.exec(stdout) ?? [];
  return state?.startsWith('Z') ? undefined : started;
}

export async function isAlive(pid) {
  return (await startTime(pid)) !== undefined;
}

export async function isStopped(pid) {
  const { stdout } = await execa('ps', ['-o', 'stat=', '-p', String(pid)], { reject: false });
  return stdout.trim().startsWith('T');
}
