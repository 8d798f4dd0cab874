import { accessSync, constants } from 'node:fs';
import { autoKillCaveat } from '../../../contract/settings/settings.ts';
import { describeBlindSpots } from '../../../contract/terminals/headline.ts';
import { describePool, describeReserve, usablePool } from '../../../contract/terminals/pool.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { plural } from '../../../contract/text/quantities.ts';
import { findMonitors, ROLE_NAMES } from '../../../core/monitor/control.ts';
import { disagreements } from '../../../core/processes/probes/disagreements.ts';
import { scanApps } from '../../../features/hung/follow.ts';
import { howToRaiseLimit } from '../../../features/terminals/findings/advice.ts';
import * as operations from '../../../features/terminals/operations/usage.ts';
import { loadSettings } from '../../../settings/load.ts';
import { createStateFolder, settingsFile, stateFolder } from '../../../system/paths.ts';
import { EXIT, type CommandResult } from '../command-result.ts';
import { commandContext } from '../context.ts';
import { checkLeftovers } from '../leftover-checks.ts';
import { checkAutoRelease, checkDebugger, checkInspector, type Check } from '../release-checks.ts';
import { DETAIL, type OutputFlags } from '../render/page.ts';

/** Enough for a bug report. */
const MAX_DIFFERENCES = 10;

/** JSON keeps each check's name, which means little to a person. */
const TITLES: Record<string, string> = {
  settings: 'Settings',
  state: 'Honk’s data',
  pool: 'Terminals',
  debugger: 'Debugger, to free leaked terminals',
  inspector: 'Node’s inspector, the other way to free them',
  hung: 'Hung apps',
  probes: 'Reading processes',
  monitor: 'Monitor',
  auto_release: 'Freeing leaks automatically (auto-release)',
  auto_kill: 'Ending leaking programs automatically (auto-kill)',
  leftovers: 'Leftovers',
};

const CHECKS: Record<string, () => Promise<Check>> = {
  async settings() {
    const { problem } = loadSettings();
    return problem
      ? {
          status: 'failed',
          detail: problem,
          remedy: 'Fix the file. Until then nothing is ended or freed.',
        }
      : { status: 'ok', detail: settingsFile() };
  },
  async state() {
    createStateFolder();
    accessSync(stateFolder(), constants.W_OK);
    return { status: 'ok', detail: stateFolder() };
  },
  async pool() {
    const usage = await operations.usage.run(undefined, await commandContext('doctor'));
    const { pool } = usage;
    const room = `${describePool(pool)}, ${Math.max(0, usablePool(usage).max - pool.used)} free`;
    return {
      status: usage.pool_level === 'ok' ? 'ok' : 'warning',
      detail: [room, describeReserve(usage), describeBlindSpots(usage)].filter(Boolean).join('; '),
      remedy: howToRaiseLimit(usage),
    };
  },
  debugger: checkDebugger,
  inspector: checkInspector,
  async hung() {
    const { coverage, coverage_detail: detail } = await scanApps();
    return { status: coverage === 'full' ? 'ok' : 'warning', detail };
  },
  ...(process.platform === 'darwin' && { probes: compareProbes }),
  async monitor() {
    const monitors = await findMonitors();
    const { inCharge } = monitors;
    if (inCharge && monitors[inCharge]?.outdated) {
      const detail = `the ${ROLE_NAMES[inCharge]} is watching, but still runs another version or build of Honk`;
      return { status: 'warning', detail, remedy: 'Restart it.' };
    }
    if (inCharge) return { status: 'ok', detail: `the ${ROLE_NAMES[inCharge]} is watching` };
    return {
      status: 'warning',
      detail: 'nothing is watching',
      remedy: 'Open the app, or run: honk watchdog pty daemon --start',
    };
  },
  auto_release: checkAutoRelease,
  auto_kill: checkAutoKill,
  leftovers: checkLeftovers,
};

async function checkAutoKill(): Promise<Check> {
  const { pty } = loadSettings().settings;
  // A running daemon may have it from a flag.
  const monitors = await findMonitors();
  const watching = monitors.inCharge && monitors[monitors.inCharge];
  const autoKill = watching?.auto_kill_threshold ?? pty.auto_kill_threshold;
  const caveat = autoKillCaveat({ ...pty, auto_kill_threshold: autoKill });
  if (caveat) return { status: 'warning', detail: caveat, remedy: 'To act sooner, lower pty.threshold too.' };
  return { status: 'ok', detail: autoKill > 0 ? `for leaks above ${plural(autoKill, 'terminal')}` : 'off' };
}

async function compareProbes(): Promise<Check> {
  const probe = new (await import('../../../core/processes/probes/helper.ts')).DarwinProbe();
  const compare = async (): Promise<string[]> =>
    disagreements(await probe.observeWithHelper(), await probe.observeWithLsof());
  try {
    // The machine changes between two scans, so only a difference that repeats counts.
    const first = await compare();
    const lasting = first.length > 0 ? (await compare()).filter((each) => first.includes(each)) : [];
    if (lasting.length === 0) return { status: 'ok', detail: 'the helper and lsof agree' };
    return {
      status: 'warning',
      detail: `the helper and lsof disagree on ${lasting.slice(0, MAX_DIFFERENCES).join('; ')}`,
      remedy: 'Please report this, and leave auto-kill off.',
    };
  } catch (error) {
    return { status: 'warning', detail: `only one of the helper and lsof works: ${errorMessage(error)}` };
  }
}

export async function run(flags: OutputFlags & { selfTest?: boolean }): Promise<CommandResult> {
  if (flags.selfTest) return (await import('./self-test.ts')).run(flags);

  const checks = await Promise.all(
    Object.entries(CHECKS).map(async ([name, check]) => ({
      name,
      ...(await check().catch((error: unknown): Check => ({
        status: 'failed',
        detail: errorMessage(error),
      }))),
    })),
  );
  const failures = checks.filter(({ status }) => status === 'failed').length;
  const summary = failures ? `${plural(failures, 'check')} failed` : 'Honk can work here';
  return {
    code: failures ? 'prerequisite_failed' : 'ok',
    summary,
    exitCode: failures ? EXIT.prerequisite : EXIT.ok,
    facts: { checks },
    render(page) {
      const { style } = page;
      const marks = { ok: style.green('✓'), warning: style.yellow('!'), failed: style.red('✗') };
      page.text(style.bold(`${summary}.`));
      for (const { name, status, detail, remedy: advice } of checks) {
        page.bullet(marks[status], `${style.bold(TITLES[name] ?? name)}: ${detail}`);
        if (advice) page.text(style.dim(advice), DETAIL);
      }
    },
  };
}
