import type { EditableSettings, Value } from '../../src-main/contract/settings/editing.ts';

export type Field = {
  [Table in keyof EditableSettings]: {
    table: Table;
    key: keyof EditableSettings[Table];
    label: string;
    hint: string;
  };
}[keyof EditableSettings];

export const THRESHOLD: Field = {
  table: 'pty',
  key: 'threshold',
  label: 'Leak threshold',
  hint: 'PTYs that an agent may leak before it is a suspect',
};
export const AUTO_KILL: Field = {
  table: 'pty',
  key: 'auto_kill_threshold',
  label: 'Auto-kill above',
  hint: 'Ends an abandoned agent with more leaked and idle PTYs than this, without asking. 0 is off.',
};
export const PROTECT: Field = {
  table: 'safety',
  key: 'protect',
  label: 'Never end',
  hint: 'One name, file or folder a line; * matches anything. A folder covers what is installed or working in it. These are not released either.',
};

export const SECTIONS: Record<string, Field[]> = {
  Leaks: [
    THRESHOLD,
    {
      table: 'pty',
      key: 'idle_after_secs',
      label: 'Quiet after',
      hint: 'Seconds of silence before a terminal counts as unused',
    },
    {
      table: 'pty',
      key: 'scan_interval_secs',
      label: 'Scan interval',
      hint: 'Seconds. A change in the pool starts a scan sooner.',
    },
  ],
  'Releasing terminals': [
    {
      table: 'pty',
      key: 'auto_release',
      label: 'Release by itself',
      hint: 'One program a line. Whenever one of these leaks, a debugger takes its terminals back, without asking. Remove a line to stop that.',
    },
  ],
  'Ending processes': [AUTO_KILL, PROTECT],
  'Hung apps': [
    {
      table: 'hung',
      key: 'ignore',
      label: 'Ignore',
      hint: 'One name or bundle id a line. These raise no alert.',
    },
  ],
  Alerts: [
    {
      table: 'alerts',
      key: 'notifications',
      label: 'Desktop notifications',
      hint: 'Alerts appear under Activity either way',
    },
    { table: 'alerts', key: 'pool_warning_percent', label: 'Warn above', hint: 'Percent of the pool' },
    { table: 'alerts', key: 'pool_critical_percent', label: 'Critical above', hint: 'Percent of the pool' },
    {
      table: 'alerts',
      key: 'forecast_minutes',
      label: 'Warn ahead',
      hint: 'Minutes before the pool is forecast to run out. 0 is off.',
    },
  ],
};

/** A value as its control holds it. */
export type Draft = string | boolean;

export function toDraft(value: Value): Draft {
  return typeof value === 'boolean' ? value : [value].flat().join('\n');
}

export function fromDraft(draft: Draft, saved: Value): Value {
  if (typeof draft === 'boolean') return draft;
  if (typeof saved === 'number') return Number(draft);
  return linesOf(draft);
}

export function linesOf(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}
