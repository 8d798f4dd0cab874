import { headline } from '../../contract/monitor/wording.ts';
import { autoKillCaveat } from '../../contract/settings/wording.ts';
import { errorMessage } from '../../contract/text/display-text.ts';
import { describeDuration } from '../../contract/text/quantities.ts';
import { SECOND_MS } from '../../contract/units.ts';
import { ask, controlSocket, findMonitors, letMonitorsComeBack } from '../../monitor/control.ts';
import { builtScript } from '../../settings/installation.ts';
import { loadSettings, type Overrides } from '../../settings/load.ts';
import { settingsFile, stateFile, stateFolder } from '../../settings/paths.ts';
import { launchDetached } from '../../system/detached.ts';
import { stopAndWait } from '../../system/socket-claim.ts';
import { CommandError, EXIT, ptyStep, usageError, type CommandResult } from '../command-result.ts';
import { readCache } from '../read-cache.ts';

/** The daemon runs all day and its time goes to system calls, so it trades compiled speed for memory. */
const FRUGAL_V8 = ['--max-semi-space-size=1', '--optimize-for-size', '--no-opt'];

interface Flags {
  start?: boolean;
  stop?: boolean;
  status?: boolean;
  scanInterval?: number;
  autoKillThreshold?: number;
}

export async function run(flags: Flags): Promise<CommandResult> {
  if (!flags.start && !flags.stop && !flags.status) {
    throw usageError('choose one of --start, --stop and --status');
  }
  if (!flags.start && (flags.scanInterval ?? flags.autoKillThreshold) !== undefined) {
    throw usageError('--scan-interval and --auto-kill-threshold go with --start');
  }
  const overrides = { scan_interval_secs: flags.scanInterval, auto_kill_threshold: flags.autoKillThreshold };
  if (flags.start) return start(overrides).catch(couldNotBe('started'));
  await letMonitorsComeBack();
  if (flags.stop) return stop().catch(couldNotBe('stopped'));
  return status().catch(couldNotBe('reached'));
}

function couldNotBe(verb: string): (error: unknown) => never {
  return (error) => {
    throw new CommandError(EXIT.system, 'failed', `The daemon could not be ${verb}: ${errorMessage(error)}`);
  };
}

async function start(overrides: Overrides): Promise<CommandResult> {
  controlSocket('daemon');
  const launch = await launchDetached(
    [...FRUGAL_V8, builtScript('honk-daemon.js'), JSON.stringify(overrides)],
    {
      HONK_STATE_DIR: stateFolder(),
      HONK_CONFIG: settingsFile(),
      MALLOC_ARENA_MAX: '1', // glibc would keep a heap for each of V8's helper threads.
    },
  );
  const next = [ptyStep('Check on it', 'daemon', '--status'), ptyStep('See its data', 'observer')];
  if (launch === 'started') {
    return { ...(await status('Started the daemon.')), code: 'started', changed: true, next };
  }
  return {
    ...(await status('The daemon was running already, and keeps its flags.')),
    code: 'already_running',
    next,
  };
}

async function stop(): Promise<CommandResult> {
  const changed = await stopAndWait(controlSocket('daemon'), () => ask('daemon', 'stop'));
  const result = await status(changed ? 'Stopped the daemon.' : 'The daemon was not running.');
  return { ...result, code: changed ? 'stopped' : 'not_running', changed, next: [] };
}

async function status(opening?: string): Promise<CommandResult> {
  const monitors = await findMonitors();
  const { inCharge, daemon } = monitors;
  const current = inCharge && monitors[inCharge];
  const read = readCache();
  const cache = typeof read === 'string' ? null : read;
  const warnings = current?.warnings ?? [loadSettings().problem ?? []].flat();

  const standingBy =
    inCharge === 'app' && daemon ? `; the daemon (PID ${daemon.pid}) stands by until it quits` : '';
  const who = current
    ? `The ${inCharge} is watching (PID ${current.pid})${standingBy}.`
    : 'Nothing is watching.';
  const roleOfDaemon = inCharge === 'app' ? 'standing_by' : 'running';
  const summary = opening ? `${opening} ${who}` : who;
  return {
    code: current ? 'running' : 'not_running',
    summary,
    facts: {
      running: current !== null,
      monitor: inCharge,
      pid: current?.pid ?? null,
      daemon: daemon ? roleOfDaemon : 'stopped',
      daemon_pid: daemon?.pid ?? null,
      scan_interval: current?.scan_interval ?? null,
      auto_kill_threshold: current?.auto_kill_threshold ?? null,
      last_scan: cache?.timestamp ?? null,
      forecast: (current && cache?.forecast) ?? null,
      outdated: current?.outdated ?? false,
      warnings,
      cache_file: stateFile('cache'),
      log_file: stateFile('log'),
    },
    next: current ? [] : [ptyStep('Start watching', 'daemon', '--start')],
    render(page) {
      page.text(page.style.bold(summary));
      for (const warning of warnings) page.text(page.style.yellow(`Warning: ${warning}`));
      if (!current) return;
      if (current.outdated) {
        page.text(`Honk’s files have changed since it started. Restart the ${inCharge} to use the new ones.`);
      }
      const autoKill = current.auto_kill_threshold ? `above ${current.auto_kill_threshold} PTYs` : 'off';
      page.text(`It scans every ${current.scan_interval} s, and auto-kill is ${autoKill}.`);
      if (!cache) return;
      const caveat = autoKillCaveat({
        threshold: cache.threshold,
        auto_kill_threshold: current.auto_kill_threshold,
      });
      if (caveat) page.text(caveat);
      const age = describeDuration((Date.now() - Date.parse(cache.timestamp)) / SECOND_MS);
      page.text(`Last scan, ${age} ago: ${headline(cache, cache.forecast)}.`);
    },
  };
}
