import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { afterEach, beforeEach, describe, expect, vi } from 'vitest';
import { startLeaker } from '../../../../../e2e/support/leaker.ts';
import { canDebug } from '../../../../../e2e/support/scene.ts';
import { until } from '../../../../../e2e/support/until.ts';
import { describeResult } from '../../../../contract/remedies/wording.ts';
import * as procfs from '../../../../core/processes/probes/procfs-read.ts';
import { createScanner } from '../../../../core/processes/scanner.ts';
import { execute } from '../../../../core/remedies/executor.ts';
import { makePlan } from '../../../../core/remedies/plan.ts';
import { liveTest as test } from '../../../../testing/live.ts';
import { assess } from '../../assessment/closer-look.ts';
import { findDebugger } from '../access/linux-debugger.ts';
import { release } from '../release.ts';

// No test may become root, or change Yama. `npm run test:machine` has the real Yama, pkexec and sudo.
const kernel = {};
const { readText } = procfs;
let reading;
beforeEach(() => {
  Object.assign(kernel, { scope: '1', capabilities: '0' });
  reading = vi.spyOn(procfs, 'readText').mockImplementation((file) => {
    if (file.endsWith('/ptrace_scope')) return kernel.scope;
    const text = readText(file);
    return file === '/proc/self/status'
      ? text.replace(/^CapEff:.*/m, `CapEff:\t${kernel.capabilities}`)
      : text;
  });
});
afterEach(() => reading.mockRestore());

/** As the real ones do, it passes on no descriptor above stderr. It skips the step that needs root. */
const ACCEPTS = 'until [ "${1##*/}" = env ]; do shift; done; exec "$@" 3<&- 4<&-';
const NO_AGENT =
  'echo "Error executing command as another user: No authentication agent found." >&2; exit 127';
const DISMISSED = 'echo "Error executing command as another user: Request dismissed" >&2; exit 126';

/** Leaves only these prompters on the PATH. Gives the command lines that they were run with. */
function install(scene, prompters) {
  const log = `${scene.home}/asked`;
  writeFileSync(log, '');
  for (const [name, script] of Object.entries(prompters)) {
    writeFileSync(`${scene.home}/${name}`, `#!/bin/sh\necho ${name} "$@" >> ${log}\n${script}`, {
      mode: 0o755,
    });
  }
  vi.stubEnv('PATH', scene.home);
  return () => readFileSync(log, 'utf8').split('\n').filter(Boolean);
}

async function releaseAll(terms = {}) {
  const scanner = await createScanner();
  const plan = makePlan(await assess(await scanner.scan()), release, { mode: 'clean', ...terms });
  return (await execute(scanner, { remedy: release, request: plan, route: 'test' })).result;
}

describe.runIf(canDebug)('under Yama', () => {
  test('one password releases every process, as this user with the one capability', async ({ scene }) => {
    await scene.holder('gemini', { masters: 8 });
    await scene.holder('claude', { masters: 12 });
    const asked = install(scene, { pkexec: ACCEPTS, sudo: ACCEPTS });

    expect(await releaseAll({ onTerminal: true })).toMatchObject({
      freed_ptys: 18,
      attempts: [
        { name: 'claude', given_up: 11 },
        { name: 'gemini', given_up: 7 },
      ],
    });
    const asUser = `--reuid ${process.getuid()} --regid ${process.getgid()} --init-groups`;
    const right = '--inh-caps +sys_ptrace --ambient-caps +sys_ptrace';
    expect(asked()).toEqual([
      expect.stringContaining(`pkexec --disable-internal-agent /usr/bin/setpriv ${asUser} ${right} `),
    ]);
  });

  test('with no polkit agent, sudo asks, but only on a terminal', async ({ scene }) => {
    const { pid } = await scene.holder('gemini', { masters: 8 });
    const asked = install(scene, { pkexec: NO_AGENT, sudo: ACCEPTS });

    const [attempt] = (await releaseAll()).attempts;
    expect(attempt).toMatchObject({
      outcome: 'failed',
      summary: expect.stringContaining(`release --pid ${pid}`),
    });
    expect((await releaseAll({ onTerminal: true })).freed_ptys).toBe(7);
    expect(asked().map((line) => line.split(' ')[0])).toEqual(['pkexec', 'pkexec', 'sudo']);
  });

  test('a sudo that gets no PTY is run again apart from the terminal, and its prompt is passed on', async ({
    scene,
  }) => {
    await scene.holder('gemini', { masters: 8 });
    const withPty = 'echo "sudo: unable to allocate pty: No space left on device" >&2; exit 1';
    install(scene, { sudo: `[ "$1" = --stdin ] || { ${withPty}; }; echo "$3" >&2; ${ACCEPTS}` });
    const written = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
    const { freed_ptys: freed } = await releaseAll({ onTerminal: true });
    const shown = written.mock.calls.join('');
    written.mockRestore();
    expect([freed, shown]).toEqual([7, expect.stringContaining('to let Honk’s debugger attach')]);
  });

  test.for([
    ['cancelled', 'prompt was cancelled', { pkexec: DISMISSED, sudo: ACCEPTS }],
    ['cancelled', 'prompt was cancelled', { sudo: 'echo "sudo: no password was provided" >&2; exit 1' }],
    ['cancelled', 'prompt was cancelled', { sudo: 'kill -INT $$' }],
    [
      'failed',
      'administrator’s password',
      { sudo: 'echo "sudo: 3 incorrect password attempts" >&2; exit 1' },
    ],
    [
      'failed',
      'sudo did not start the debugger (sudo: out of memory)',
      { sudo: 'echo "sudo: out of memory" >&2' },
    ],
  ])(
    'a prompt that ends as %s (%s) takes nothing, and is offered again',
    async ([outcome, words, prompters], { scene }) => {
      await scene.holder('gemini', { masters: 8 });
      const asked = install(scene, prompters);

      const result = await releaseAll({ onTerminal: true });
      expect(result).toMatchObject({
        freed_ptys: 0,
        attempts: [{ outcome, summary: expect.stringContaining(words) }],
      });
      expect([describeResult(result), asked().length]).toEqual(['Nothing was freed', 1]);
      expect((await assess(await (await createScanner()).scan())).leftBehind.size).toBe(0);
    },
  );

  test('a PTY that an old process opens while the prompt stands open is left', async ({ scene }) => {
    const leaker = await startLeaker(scene, 'Python', 0);
    await leaker.ask('leak', 8, 'hung up');
    const opener =
      'import os, sys; os.open(input(), os.O_RDWR | os.O_NOCTTY); print("open", flush=True); input()';
    const client = scene.spawn('/usr/bin/python3', ['-c', opener]);
    const { ledger } = await assess(await (await createScanner()).scan());
    const wanted = ledger.leaksHeldBy(ledger.tree.get(leaker.pid)).at(-1);
    const typed = `${scene.home}/typed`;
    const asked = install(scene, { pkexec: `until [ -e ${typed} ]; do /bin/sleep 0.01; done; ${ACCEPTS}` });

    const result = releaseAll();
    await until(() => asked().length > 0);
    client.stdin.write(`${wanted.path}\n`);
    expect(await client.nextLine()).toBe('open');
    writeFileSync(typed, '');
    expect([(await result).freed_ptys, existsSync(wanted.path)]).toEqual([6, true]);
  });

  test('a debugger that ends without a report is quoted', async ({ scene }) => {
    await scene.holder('gemini', { masters: 8 });
    install(scene, { pkexec: ACCEPTS, 'odd-gdb': 'echo "no Python here" >&2' });
    vi.stubEnv('HONK_DEBUGGER', 'odd-gdb');
    expect((await releaseAll()).attempts[0].summary).toBe(
      'kept its terminals: gdb ended without a report (no Python here)',
    );
  });

  test('what it takes depends on the level, and on what is installed', ({ scene }) => {
    const at = (scope, capabilities = '0') =>
      Object.assign(kernel, { scope, capabilities }) && findDebugger();
    expect([at('0'), at('2', '80000')]).toMatchObject([
      { asksForPassword: false },
      { asksForPassword: false },
    ]);
    expect(at('3', '80000').obstacle).toMatch(/until the next reboot/);

    install(scene, {});
    expect(at('1').obstacle).toMatch(/neither pkexec nor sudo/);
    install(scene, { sudo: ACCEPTS, gdb: 'exit 1' });
    expect(at('2')).toEqual({ file: '/usr/bin/gdb', asksForPassword: true, needsCapability: true });
  });
});
