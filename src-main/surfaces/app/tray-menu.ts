import type { MenuItemConstructorOptions } from 'electron';
import type { GlanceSection } from '../../contract/app/popover.ts';
import type { Destination, Section, View } from '../../contract/monitor/findings.ts';
import { PAUSE_CAPTION, pauseButtonLabel } from '../../contract/monitor/pause.ts';
import type { Snapshot } from '../../contract/monitor/snapshot.ts';
import { describeForecast } from '../../contract/terminals/headline.ts';
import { describePool, POOL_STATES } from '../../contract/terminals/pool.ts';
import { glanceOf } from './glance.ts';

const MAX_LABEL = 100;

export interface TrayActions {
  open(destination?: Destination): void;
  /** Opens the confirmation of a finding's gentlest remedy. */
  openFinding(key: string, view: View): void;
  openPopover(): void;
  pause(paused: boolean): void;
  quit(): void;
}

export function statusLine({ usage, error, forecast }: Snapshot): string {
  if (error) return 'The last scan failed';
  if (!usage) return 'Scanning…';
  if (usage.pool_level === 'full') return `${POOL_STATES.full}: ${describePool(usage.pool)}`;
  const outlook = forecast ? `; they ${describeForecast(forecast)}` : '';
  return `${describePool(usage.pool)}${outlook}`;
}

export function trayMenu(snapshot: Snapshot, actions: TrayActions): MenuItemConstructorOptions[] {
  const glance = glanceOf(snapshot);
  const { pause, agents } = glance;
  return [
    note(statusLine(snapshot)),
    ...glance.troubles.map((trouble) => ({
      label: menuText(trouble),
      click: () => actions.open({ view: 'overview' }),
    })),
    ...glance.sections.flatMap((section) => sectionItems(section, actions)),
    ...(agents
      ? [{ label: menuText(agents.summary), click: () => actions.open({ view: 'leftovers' }) }]
      : []),
    { type: 'separator' },
    ...cleanItems(snapshot.sections, actions),
    ...(pause ? [note(pause.until)] : []),
    { label: pauseButtonLabel(pause !== null), click: () => actions.pause(!pause) },
    note(PAUSE_CAPTION),
    { type: 'separator' },
    // Some desktops report no click on the icon.
    { label: 'Open status panel', click: () => actions.openPopover() },
    { label: 'Open dashboard', click: () => actions.open() },
    // Far from the pause, since a slip would end the watching altogether.
    { type: 'separator' },
    { label: 'Quit Honk', click: () => actions.quit() },
  ];
}

/** Each feature has a Clean all of its own. Where there are two, each says whose it is. */
function cleanItems(sections: Section[], actions: TrayActions): MenuItemConstructorOptions[] {
  const cleanable = sections.filter(({ cleanAll, findings }) => cleanAll && findings.length > 0);
  if (cleanable.length === 0) return [note('Clean up what is safe…')];
  return cleanable.map(({ title, view, cleanAll }) => ({
    label: cleanable.length === 1 ? 'Clean up what is safe…' : `Clean up ${title.toLowerCase()}…`,
    click: () => actions.open({ view, confirm: cleanAll?.request }),
  }));
}

function sectionItems(section: GlanceSection, actions: TrayActions): MenuItemConstructorOptions[] {
  const { view, findings, remark, waitingLine, isEmpty } = section;
  if (isEmpty) return [];
  const items = findings.map(({ key, title, place }) => ({
    label: menuText(place ? `${title} (${place})` : title),
    click: () => actions.openFinding(key, view),
  }));
  if (!waitingLine) return [...items, ...(remark ? [note(remark)] : [])];
  return [{ type: 'separator' }, { label: waitingLine, click: () => actions.open({ view }) }, ...items];
}

function note(text: string): MenuItemConstructorOptions {
  return { label: menuText(text), enabled: false };
}

/** A lone ampersand would mark an access key. */
function menuText(text: string): string {
  return (text.length > MAX_LABEL ? `${text.slice(0, MAX_LABEL)}…` : text).replaceAll('&', '&&');
}
