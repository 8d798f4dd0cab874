import type { MenuItemConstructorOptions } from 'electron';
import type { Destination } from '../../contract/app/ipc.ts';
import type { Glance } from '../../contract/app/popover.ts';
import type { Snapshot } from '../../contract/monitor/snapshot.ts';
import { describeForecast } from '../../contract/monitor/wording.ts';
import { CLEAN_ALL } from '../../contract/remedies/requests.ts';
import { describeWaitingCount } from '../../contract/tasks/waiting.ts';
import { describePool, POOL_STATES } from '../../contract/terminals/pool.ts';
import { glanceOf } from './glance.ts';

const MAX_LABEL = 100;

export interface TrayActions {
  open(destination?: Destination): void;
  /** Opens the confirmation of a finding's gentlest remedy. */
  openFinding(key: string): void;
  openPopover(): void;
  pause(paused: boolean): void;
  quit(): void;
}

export function statusLine({ usage, error, forecast }: Snapshot): string {
  if (error) return 'The last scan failed';
  if (!usage) return 'Scanning…';
  if (usage.pool_level === 'full') return `${POOL_STATES.full}: ${describePool(usage.pool)}`;
  const outlook = forecast ? `; ${describeForecast(forecast)}` : '';
  return `${describePool(usage.pool)}${outlook}`;
}

export function trayMenu(snapshot: Snapshot, actions: TrayActions): MenuItemConstructorOptions[] {
  const glance = glanceOf(snapshot);
  const { findings, remark, pause } = glance;
  const hasFindings = (snapshot.usage?.suspected_leaks.length ?? 0) > 0;
  return [
    note(statusLine(snapshot)),
    ...glance.troubles.map((trouble) => ({
      label: menuText(trouble),
      click: () => actions.open({ view: 'overview' }),
    })),
    ...findings.map(({ key, title, place }) => ({
      label: menuText(`${title} (${place})`),
      click: () => actions.openFinding(key),
    })),
    ...(hasFindings && remark ? [note(remark)] : []),
    ...glance.hung.map(({ title }) => ({
      label: menuText(title),
      click: () => actions.open({ view: 'hung' }),
    })),
    ...waitingItems(glance, actions),
    { type: 'separator' },
    {
      label: 'Clean…',
      enabled: hasFindings,
      click: () => actions.open({ view: 'overview', confirm: CLEAN_ALL }),
    },
    // Some desktops report no click on the icon.
    { label: 'Open status panel', click: () => actions.openPopover() },
    { label: 'Open dashboard', click: () => actions.open() },
    { type: 'separator' },
    ...(pause ? [note(pause.until), note(pause.holds)] : []),
    { label: pause ? 'Resume alerts' : 'Pause for an hour', click: () => actions.pause(!pause) },
    { type: 'separator' },
    { label: 'Quit Honk', click: () => actions.quit() },
  ];
}

function waitingItems({ tasks, taskCount }: Glance, actions: TrayActions): MenuItemConstructorOptions[] {
  if (taskCount === 0) return [];
  return [
    { type: 'separator' },
    { label: describeWaitingCount(taskCount), click: () => actions.open({ view: 'sessions' }) },
    ...tasks.map(({ title, task }) => ({
      label: menuText(title),
      click: () => actions.open({ view: 'sessions', task }),
    })),
  ];
}

function note(text: string): MenuItemConstructorOptions {
  return { label: menuText(text), enabled: false };
}

/** A lone ampersand would mark an access key. */
function menuText(text: string): string {
  return (text.length > MAX_LABEL ? `${text.slice(0, MAX_LABEL)}…` : text).replaceAll('&', '&&');
}
