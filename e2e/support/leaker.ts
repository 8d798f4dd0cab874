import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, symlinkSync, copyFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { until } from './until.ts';

const FIXTURES = path.resolve(import.meta.dirname, '../fixtures/leakers');
let builds;

function compile(flags) {
  if (!builds) {
    builds = mkdtempSync(path.join(tmpdir(), 'honk-leakers-'));
    process.once('exit', () => rmSync(builds, { recursive: true }));
  }
  const binary = path.join(builds, `leaker${flags.join('')}`);
  if (!existsSync(binary)) {
    execFileSync('cc', ['-O1', '-pthread', ...flags, '-o', binary, `${FIXTURES}/leaker.c`]);
  }
  return binary;
}

/** The command for one of fixtures/leakers, under a name that decides Honk's label for it. */
export function leakerCommand(scene, language, { name = 'gemini', inspectorPort = 0 } = {}) {
  const file = path.join(mkdtempSync(path.join(scene.home, 'leaker-')), name);
  if (language.endsWith('C')) {
    copyFileSync(compile(language === 'static C' ? ['-static'] : []), file);
    return [file];
  }
  symlinkSync(`${FIXTURES}/leaker.${language === 'Node' ? 'mjs' : 'py'}`, file);
  if (language === 'Node') return [process.execPath, `--inspect-port=${inspectorPort}`, file];
  // The one on the PATH may be a version manager's script, which needs the real HOME.
  return [existsSync('/usr/bin/python3') ? '/usr/bin/python3' : 'python3', file];
}

/**
 * Starts a program that leaks PTYs. It takes `[command, ...arguments]` as lines of JSON, answers each on
 * stderr after "= ", and says "signal" there for each one that it handles. Its stdout is for its work.
 */
export async function startLeaker(scene, language, ptys, options) {
  const [file, ...args] = leakerCommand(scene, language, options);
  const child = scene.spawn(file, args);
  // The scene would gather stdout as lines.
  child.stdout.removeAllListeners('data').pause();
  child.stdin.on('error', () => {});

  const waiting = [];
  const leaker = Object.assign(child, {
    language,
    said: [],
    signalsHandled: 0,
    says: (text) => until(() => leaker.said.some((line) => line.includes(text))),
    ask(...command) {
      child.stdin.write(`${JSON.stringify(command)}\n`);
      const death = child.exited.then((end) => {
        throw new Error(`The leaker ended (${end.join(' ').trim()}): ${leaker.said.join('\n')}`);
      });
      return Promise.race([new Promise((resolve) => waiting.push(resolve)), death]);
    },
  });
  createInterface(child.stderr).on('line', (line) => {
    if (line === 'signal') leaker.signalsHandled++;
    else if (line.startsWith('= ')) waiting.shift()(JSON.parse(line.slice(2)));
    else leaker.said.push(line);
  });
  return Object.assign(leaker, { fds: await leaker.ask('leak', ptys) });
}
