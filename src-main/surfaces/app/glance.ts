import type { Glance, GlanceFinding } from '../../contract/app/popover.ts';
import { worrying } from '../../contract/hung/hung.ts';
import { EVERYTHING, type Snapshot } from '../../contract/monitor/snapshot.ts';
import {
  describeForecast,
  headline,
  NOTIFICATIONS_FAIL,
  SETTINGS_BROKEN,
} from '../../contract/monitor/wording.ts';
import { processKey } from '../../contract/processes/process-ref.ts';
import { choicesForFinding, primaryChoice } from '../../contract/remedies/choices.ts';
import { ATTENTION_PHRASES, keyOfTask, repositoryName } from '../../contract/tasks/waiting.ts';
import { findingKey, groupFindings, type FindingGroup } from '../../contract/terminals/finding-groups.ts';
import { isAllClear, POOL_STATES } from '../../contract/terminals/pool.ts';
import type { Usage } from '../../contract/terminals/usage.ts';
import { describeGroup, describePlace } from '../../contract/terminals/wording.ts';
import { escapeControls } from '../../contract/text/display-text.ts';
import { describeClock } from '../../contract/text/moments.ts';
import { plural } from '../../contract/text/quantities.ts';

// The dashboard has the rest.
const MAX_FINDINGS = 3;
const MAX_TASKS = 5;
const PAUSE_HOLDS = 'No alerts, auto-release or auto-kill; scans go on';

export function glanceOf(snapshot: Snapshot): Glance {
  const { usage, snoozed, waiting } = snapshot;
  // By the clock, since a snooze may have ended since the scan.
  const isSnoozed = (key: string): boolean => (snoozed[key] ?? 0) > Date.now();
  const groups = groupFindings(usage?.suspected_leaks ?? []);
  const pressing = groups.filter(({ lead }) => !isSnoozed(findingKey(lead)));
  const roots = waiting.map(({ root }) => root);
  return {
    pool: usage && { ...usage.pool, level: usage.pool_level, leaked: usage.states.leaked },
    outlook: describeOutlook(snapshot),
    scannedAt: snapshot.scanned_at,
    scanIntervalSecs: snapshot.scan_interval_secs,
    scanError: snapshot.error,
    troubles: [...troublesOf(snapshot), ...(snapshot.notification_trouble ? [NOTIFICATIONS_FAIL] : [])],
    pause: isSnoozed(EVERYTHING) ? describePause(snoozed[EVERYTHING] ?? 0) : null,
    findings: pressing.slice(0, MAX_FINDINGS).map(describeFinding),
    remark: usage && remarkOnFindings(usage, pressing.length, groups.length - pressing.length),
    hung: worrying(snapshot.hung).map((app) => ({
      key: processKey(app),
      title: `${app.name} is not responding`,
    })),
    tasks: waiting.slice(0, MAX_TASKS).map(({ root, name, attention }) => ({
      key: keyOfTask({ root, name }),
      title: `${repositoryName(root, roots)}: ${escapeControls(name)} ${ATTENTION_PHRASES[attention]}`,
      task: { root, name },
    })),
    taskCount: waiting.length,
  };
}

function describeOutlook({ usage, forecast }: Snapshot): string | null {
  if (!usage) return null;
  const level = usage.pool_level;
  if (level === 'full') return POOL_STATES.full;
  if (level === 'ok') return forecast && `The pool ${describeForecast(forecast)}`;
  return forecast ? `${POOL_STATES[level]}, and ${describeForecast(forecast)}` : POOL_STATES[level];
}

/** The dashboard has the settings file's problem in full. */
function troublesOf({ usage, settings_problem: problem }: Snapshot): string[] {
  const warnings = usage?.warnings ?? [];
  return problem ? [SETTINGS_BROKEN, ...warnings.filter((each) => !each.includes(problem))] : warnings;
}

function describePause(end: number): Glance['pause'] {
  const clock = describeClock(end);
  return { until: `Paused until ${clock}`, holds: PAUSE_HOLDS };
}

function describeFinding(group: FindingGroup): GlanceFinding {
  const primary = primaryChoice(choicesForFinding(group));
  return {
    key: group.key,
    title: describeGroup(group),
    place: describePlace(group),
    button: primary ? { label: primary.label, isGrave: primary.request.remedy !== 'release' } : null,
  };
}

function remarkOnFindings(usage: Usage, pressingCount: number, snoozedCount: number): string | null {
  if (pressingCount + snoozedCount === 0) return isAllClear(usage) ? 'No leaks found' : headline(usage);
  const unlisted = [
    ...(pressingCount > MAX_FINDINGS ? [plural(pressingCount - MAX_FINDINGS, 'more finding')] : []),
    ...(snoozedCount > 0 ? [plural(snoozedCount, 'snoozed finding')] : []),
  ];
  return unlisted.join(', and ') || null;
}
