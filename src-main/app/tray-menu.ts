import type { MenuItemConstructorOptions } from 'electron';
import type { Destination } from '../contract/app/ipc.ts';
import { worrying } from '../contract/hung/hung.ts';
import { groupFindings } from '../contract/leaks/finding-groups.ts';
import { describePool, POOL_STATES } from '../contract/leaks/pool.ts';
import { describeGroup, describePlace } from '../contract/leaks/wording.ts';
import { EVERYTHING, type Snapshot } from '../contract/monitor/snapshot.ts';
import { ATTENTION_PHRASES, describeWaitingCount, repositoryName } from '../contract/monitor/tasks.ts';
import { describeForecast } from '../contract/monitor/wording.ts';
import { CLEAN_ALL } from '../contract/remedies/requests.ts';
import { escapeControls } from '../contract/text/display-text.ts';
import { destinationOfFinding } from './destinations.ts';

// A menu is for a glance; the dashboard has the rest.
const MAX_FINDINGS = 3;
const MAX_TASKS = 5;
const MAX_LABEL = 100;

export interface TrayActions {
  open(destination?: Destination): void;
  pause(paused: boolean): void;
  quit(): void;
}

export function statusLine({ usage, error, snoozed, forecast }: Snapshot): string {
  if (error) return 'The last scan failed';
  if (!usage) return 'Scanning…';
  const pause = snoozed[EVERYTHING] ? ' (paused)' : '';
  if (usage.pool_level === 'full') return `${POOL_STATES.full}: ${describePool(usage.pool)}${pause}`;
  const outlook = forecast ? `; ${describeForecast(forecast)}` : '';
  return `${describePool(usage.pool)}${outlook}${pause}`;
}

export function trayMenu(snapshot: Snapshot, actions: TrayActions): MenuItemConstructorOptions[] {
  const findings = snapshot.usage?.suspected_leaks ?? [];
  const paused = EVERYTHING in snapshot.snoozed;
  return [
    { label: statusLine(snapshot), enabled: false },
    ...groupFindings(findings)
      .slice(0, MAX_FINDINGS)
      .map((group) => ({
        label: menuText(`${describeGroup(group)} (${describePlace(group)})`),
        click: () => actions.open(destinationOfFinding(group)),
      })),
    ...worrying(snapshot.hung).map(({ name }) => ({
      label: menuText(`${name} is not responding`),
      click: () => actions.open({ view: 'hung' }),
    })),
    ...waitingItems(snapshot, actions),
    { type: 'separator' },
    {
      label: 'Clean…',
      enabled: findings.length > 0,
      click: () => actions.open({ view: 'overview', confirm: CLEAN_ALL }),
    },
    { label: 'Open dashboard', click: () => actions.open() },
    { label: paused ? 'Resume alerts' : 'Pause for an hour', click: () => actions.pause(!paused) },
    { type: 'separator' },
    { label: 'Quit Honk', click: () => actions.quit() },
  ];
}

function waitingItems({ waiting }: Snapshot, actions: TrayActions): MenuItemConstructorOptions[] {
  if (waiting.length === 0) return [];
  const roots = waiting.map(({ root }) => root);
  return [
    { type: 'separator' },
    { label: describeWaitingCount(waiting.length), click: () => actions.open({ view: 'sessions' }) },
    ...waiting.slice(0, MAX_TASKS).map(({ root, name, attention }) => ({
      label: menuText(
        `${repositoryName(root, roots)}: ${escapeControls(name)} ${ATTENTION_PHRASES[attention]}`,
      ),
      click: () => actions.open({ view: 'sessions', task: { root, name } }),
    })),
  ];
}

/** A lone ampersand would mark an access key. */
function menuText(text: string): string {
  return (text.length > MAX_LABEL ? `${text.slice(0, MAX_LABEL)}…` : text).replaceAll('&', '&&');
}
