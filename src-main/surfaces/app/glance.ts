import type { Glance, GlanceFinding, GlanceSection } from '../../contract/app/popover.ts';
import { alarmsIn, countOf, EVERYTHING, isSnoozed } from '../../contract/monitor/findings.ts';
import type { Finding, Section, Snoozed } from '../../contract/monitor/findings.ts';
import { PAUSE_HOLDS, pausedUntil } from '../../contract/monitor/pause.ts';
import { NOTIFICATIONS_FAIL, SETTINGS_BROKEN, type Snapshot } from '../../contract/monitor/snapshot.ts';
import { primaryChoice } from '../../contract/remedies/choices.ts';
import { describeForecast } from '../../contract/terminals/headline.ts';
import { leakedPtys, POOL_STATES, usablePool } from '../../contract/terminals/pool.ts';
import { plural } from '../../contract/text/quantities.ts';
import { glanceAtAgents } from './glance-agents.ts';

export function glanceOf(snapshot: Snapshot): Glance {
  const { usage, snoozed } = snapshot;
  const troubles = [
    alarmsIn(snapshot.sections),
    snapshot.settings_problem ? [SETTINGS_BROKEN] : [],
    snapshot.warnings,
    snapshot.notification_trouble ? [NOTIFICATIONS_FAIL] : [],
  ];
  return {
    pool: usage && { ...usablePool(usage), level: usage.pool_level, leaked: leakedPtys(usage) },
    outlook: describeOutlook(snapshot),
    scannedAt: snapshot.scanned_at,
    scanIntervalSecs: snapshot.scan_interval_secs,
    scanError: snapshot.error,
    troubles: troubles.flat(),
    pause: describePause(snoozed),
    sections: snapshot.sections.map((section) => glanceAt(section, snoozed)),
    agents: glanceAtAgents(snapshot.leftovers?.agents ?? []),
  };
}

function describeOutlook({ usage, forecast }: Snapshot): string | null {
  if (!usage) return null;
  const level = usage.pool_level;
  if (level === 'full') return POOL_STATES.full;
  if (level === 'ok') return forecast && `Terminals ${describeForecast(forecast)}`;
  return forecast ? `${POOL_STATES[level]}, and ${describeForecast(forecast)}` : POOL_STATES[level];
}

export function describePause(snoozed: Snoozed): Glance['pause'] {
  if (!isSnoozed(snoozed, EVERYTHING)) return null;
  return { until: pausedUntil(snoozed[EVERYTHING] ?? 0), holds: PAUSE_HOLDS };
}

function glanceAt(section: Section, snoozed: Snoozed): GlanceSection {
  const { title, view, noun, findings, waitingLine } = section;
  const pressing = findings.filter(({ snoozeKey }) => !isSnoozed(snoozed, snoozeKey));
  const listed = pressing.slice(0, section.mostAtAGlance);

  const unlisted = {
    more: countOf(pressing) - countOf(listed),
    snoozed: countOf(findings) - countOf(pressing),
  };
  const counts = Object.entries(unlisted).filter(([, count]) => count > 0);
  const rest = counts.map(([adjective, count]) => plural(count, `${adjective} ${noun}`)).join(', and ');

  const isEmpty = findings.length === 0;
  const remark = (isEmpty ? section.whenEmpty : rest) || null;
  return { title, view, waitingLine, findings: listed.map(describeFinding), remark, isEmpty };
}

function describeFinding({ key, title, place, choices = [] }: Finding): GlanceFinding {
  const primary = primaryChoice(choices);
  return { key, title, place, button: primary ? { label: primary.label, isGrave: primary.isGrave } : null };
}
