import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import which from 'which';
import { statusOf } from './procfs.ts';
import { expectToMatchSchema } from './schemas.ts';
import { until } from './until.ts';

/** Runs `release --json`, and checks its facts against the schema. */
export async function release(scene, args, env = {}) {
  const command = ['watchdog', 'pty', 'release', ...args.map(String), '--json'];
  const { stdout, exitCode } = await scene.honk(command, { env });
  const envelope = JSON.parse(stdout);
  expectToMatchSchema('pty-release.v1.json', envelope.facts);
  const [attempt] = envelope.facts.released;
  return { ...envelope, exitCode, attempt, freed: envelope.facts.freed_ptys, left: leftBy(attempt) };
}

const CAUSES = {
  shared: /holds? (it|them) too/,
  fresh: /for a whole second/,
  stdio: /as stdin, stdout or stderr/,
  watched: /is watching/,
  changed: /since Honk looked/,
  unread: /yet to read/,
  kept: /to free the others safely|one of each kind/,
  failed: /stopped short/,
};

/** How many PTYs stay, by cause. */
function leftBy(attempt) {
  const causeOf = (reason) => Object.keys(CAUSES).find((cause) => CAUSES[cause].test(reason)) ?? reason;
  return Object.fromEntries((attempt?.left ?? []).map(({ count, reason }) => [causeOf(reason), count]));
}

export function makeFifo(scene) {
  const fifo = path.join(mkdtempSync(path.join(scene.home, 'fifo-')), 'fifo');
  execFileSync('mkfifo', [fifo]);
  return fifo;
}

/** A script with a program's name, which takes a step of its own and then becomes that program. */
export function wrap(scene, name, firstStep) {
  const file = path.join(mkdtempSync(path.join(scene.home, 'wrapper-')), name);
  writeFileSync(file, `#!/bin/sh\n${firstStep}\nexec '${which.sync(name)}' "$@"\n`, { mode: 0o755 });
  return file;
}

/** The environment in which Honk uses this debugger. */
export function using(scene, name) {
  if (name !== 'lldb') return {};
  // Debian's lldb looks for its own Python module in the wrong place.
  const [, major] = /version (\d+)/.exec(execFileSync('lldb', ['--version'], { stdio: 'pipe' }).toString());
  const libraries = `/usr/lib/llvm-${major}/lib`;
  const pythons = existsSync(libraries)
    ? readdirSync(libraries).filter((each) => each.startsWith('python3'))
    : [];
  const folders = pythons.map((python) => `${libraries}/${python}/dist-packages`);
  return { HONK_DEBUGGER: wrap(scene, name, `export PYTHONPATH='${folders.join(':')}'`) };
}

/**
 * Releases a process, and does something after Honk's last look and before the process is touched. That is
 * when gdb or mkfifo starts. `meanwhile` gets the PID of what started it.
 */
export async function releaseAfter(scene, { pid }, meanwhile, route = 'debugger') {
  const gate = makeFifo(scene);
  const wait = `echo $PPID > '${gate}.new'; mv '${gate}.new' '${gate}.reached'; read -r _ < '${gate}'`;
  const wrapper = wrap(scene, route === 'debugger' ? 'gdb' : 'mkfifo', wait);
  const result = release(scene, ['--route', route, '--pid', pid], {
    PATH: `${path.dirname(wrapper)}:${scene.env.PATH}`,
  });
  await until(() => existsSync(`${gate}.reached`));
  await meanwhile(Number(readFileSync(`${gate}.reached`, 'utf8')));
  await writeFile(gate, '\n');
  return result;
}

/** Does something while a debugger has borrowed the main thread. The debugger is held up meanwhile. */
export async function inMidCall(pid, result, meanwhile) {
  const seen = { isOver: false };
  result.finally(() => Object.assign(seen, { isOver: true })).catch(() => {});
  // No leaker blocks SIGHUP itself.
  const isBorrowed = () => (BigInt(`0x${statusOf(pid, 'SigBlk')}`) & 1n) === 1n;
  while (!(isBorrowed() && Number(statusOf(pid, 'TracerPid')) > 0)) {
    if (seen.isOver) throw new Error(`No thread was seen borrowed: ${(await result).attempt?.summary}`);
    await delay(1);
  }
  const tracer = Number(statusOf(pid, 'TracerPid'));
  process.kill(tracer, 'SIGSTOP');
  await meanwhile(tracer);
  process.kill(tracer, 'SIGCONT');
  return result;
}
