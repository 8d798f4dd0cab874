import type { NextStep } from '../../../../contract/cli/envelope.ts';
import { groupBy } from '../../../../contract/collections.ts';
import { EVERYTHING, pidInKey } from '../../../../contract/monitor/findings.ts';
import { PAUSE_HOLDS, pausedUntil as describePause } from '../../../../contract/monitor/pause.ts';
import { autoKillCaveat } from '../../../../contract/settings/settings.ts';
import type { Cache } from '../../../../contract/terminals/cache.ts';
import { headline } from '../../../../contract/terminals/headline.ts';
import { describeAge, describeClock } from '../../../../contract/text/quantities.ts';
import { SECOND_MS } from '../../../../contract/units.ts';
import { findMonitors, ROLE_NAMES, type Role, type RoleStatus } from '../../../../core/monitor/control.ts';
import { loadSettings } from '../../../../settings/load.ts';
import { stateFile } from '../../../../system/paths.ts';
import { flagWords } from '../../../daemon/by-hand.ts';
import { describeService } from '../../../daemon/service/installed.ts';
import { remarksOnService, stepsForService } from '../../../daemon/service/wording.ts';
import { ptyStep, type CommandResult } from '../../command-result.ts';
import { readCache } from '../../read-cache.ts';
import type { Page } from '../../render/page.ts';

interface Context {
  /** What has just been done, as a sentence. */
  opening?: string;
  /** Sentences to print under the status. */
  notes?: string[];
  /** These steps replace the advice to start watching. */
  next?: NextStep[];
}

/** Who is watching, and how. Every action of `daemon` ends with this. */
export async function status({ opening, notes = [], next }: Context = {}): Promise<CommandResult> {
  const [monitors, service] = await Promise.all([findMonitors(), describeService()]);
  const { inCharge, daemon } = monitors;
  const current = inCharge && monitors[inCharge];
  const read = readCache();
  const cache = typeof read === 'string' ? null : read;
  const warnings = current?.warnings ?? [loadSettings().problem ?? []].flat();
  const pausedUntil = current?.snoozed?.[EVERYTHING];

  const isStandingBy = inCharge === 'app' && daemon !== null;
  const standingBy = isStandingBy
    ? `; the background monitor (PID ${daemon.pid}) stands by until the app quits`
    : '';
  const who = current
    ? `The ${ROLE_NAMES[inCharge]} is watching (PID ${current.pid})${standingBy}.`
    : 'Nothing is watching.';
  const roleOfDaemon = isStandingBy ? 'standing_by' : 'running';
  const summary = opening ? `${opening} ${who}` : who;
  const unusedFlags = isStandingBy ? flagWords(daemon.flags) : [];
  const ofStandby = isStandingBy && daemon.outdated ? [describeOutdated('daemon')] : [];
  const notInForce = `The background monitor’s flags (${unusedFlags.join(' ')}) are not in force: while the app is in charge, the settings file decides.`;
  const remarks = [
    ...notes,
    ...ofStandby,
    ...(unusedFlags.length > 0 ? [notInForce] : []),
    ...remarksOnService(service, daemon !== null),
  ];
  const start = current ? [] : [ptyStep('Start watching', 'daemon', '--start')];
  return {
    code: current ? 'running' : 'not_running',
    summary,
    facts: {
      running: current !== null,
      monitor: inCharge,
      pid: current?.pid ?? null,
      version: current?.version ?? null,
      daemon: daemon ? roleOfDaemon : 'stopped',
      daemon_pid: daemon?.pid ?? null,
      scan_interval: current?.scan_interval ?? null,
      auto_kill_threshold: current?.auto_kill_threshold ?? null,
      is_suspended: current?.is_suspended ?? false,
      flags_not_in_force: unusedFlags,
      service,
      last_scan: cache?.timestamp ?? null,
      forecast: (current && cache?.forecast) ?? null,
      outdated: [current, daemon].some((each) => each?.outdated),
      paused_until: pausedUntil ? new Date(pausedUntil).toISOString() : null,
      snoozed: current ? snoozedIn(current) : [],
      warnings,
      notes: remarks,
      cache_file: stateFile('cache'),
      log_file: stateFile('log'),
    },
    next: [...stepsForService(service), ...(next ?? start)],
    render(page) {
      page.text(page.style.bold(summary));
      for (const warning of warnings) page.text(page.style.yellow(`Warning: ${warning}`));
      if (current) renderMonitor(page, inCharge, current, cache);
      for (const remark of remarks) page.text(remark);
    },
  };
}

function renderMonitor(page: Page, role: Role, monitor: RoleStatus, cache: Cache | null): void {
  const { scan_interval: interval, auto_kill_threshold: threshold } = monitor;
  if (monitor.outdated) page.text(describeOutdated(role));
  page.text(
    `It scans every ${interval} s. Ending abandoned agents without asking is ${describeAutoKill(monitor)}.`,
  );
  const pausedUntil = monitor.snoozed?.[EVERYTHING];
  if (pausedUntil) {
    page.text(`${describePause(pausedUntil)}. ${PAUSE_HOLDS}.`);
  }
  for (const [until, snoozed] of groupBy(snoozedIn(monitor), (each) =>
    describeClock(Date.parse(each.until)),
  )) {
    page.text(`Snoozed until ${until}: PID ${snoozed.map(({ pid }) => pid).join(', ')}.`);
  }
  if (!cache) return;
  const caveat = autoKillCaveat({ threshold: cache.threshold, auto_kill_threshold: threshold });
  if (caveat) page.text(caveat);
  const age = describeAge((Date.now() - Date.parse(cache.timestamp)) / SECOND_MS);
  page.text(`Last scan, ${age}: ${headline(cache, cache.forecast)}.`);
}

function describeAutoKill({ auto_kill_threshold: threshold, is_suspended: isSuspended }: RoleStatus): string {
  if (!isSuspended) return threshold ? `on for leaks above ${threshold} terminals` : 'off';
  return `suspended until the settings are fixed${threshold ? `; it was on for leaks above ${threshold} terminals` : ''}`;
}

function describeOutdated(role: Role): string {
  return `The ${ROLE_NAMES[role]} still runs another version or build of Honk. Restart it to use this one.`;
}

function snoozedIn({ snoozed = {} }: RoleStatus): { pid: number; until: string }[] {
  return Object.entries(snoozed).flatMap(([key, until]) => {
    const pid = pidInKey(key);
    return pid === null ? [] : { pid, until: new Date(until).toISOString() };
  });
}
