import type { Edit, Value } from '../../src-main/contract/settings/editing.ts';
import type { Settings, WebhookFormat } from '../../src-main/contract/settings/settings.ts';

export type Field = {
  [Table in keyof Settings]: {
    table: Table;
    key: keyof Settings[Table];
    label: string;
    hint: string;
    /** The label of each value, where there are only a few. */
    choices?: Record<string, string>;
  };
}[keyof Settings];

export const THRESHOLD: Field = {
  table: 'pty',
  key: 'threshold',
  label: 'Leak threshold',
  hint: 'Terminals that an agent may leave unused before that counts as a leak',
};
export const AUTO_KILL: Field = {
  table: 'pty',
  key: 'auto_kill_threshold',
  label: 'End abandoned agents above',
  hint: '0 turns this rule off. Otherwise Honk ends, without asking, an agent with more unused terminals than this. Only if no tab or tmux pane leads to it any more, and it has no work under way.',
};
export const PROTECT: Field = {
  table: 'safety',
  key: 'protect',
  label: 'Never end',
  hint: 'Honk refuses to end these or free their terminals, even if you ask. One name, file or folder a line; * matches anything. A folder covers what is installed or working in it.',
};
export const WEBHOOK: Field = {
  table: 'integrations',
  key: 'webhook_url',
  label: 'Webhook URL',
  hint: 'Gets each alert: Slack, Discord, ntfy or your own. Only its host is shown again.',
};
export const WEBHOOK_FORMAT: Field = {
  table: 'integrations',
  key: 'webhook_format',
  label: 'Webhook format',
  hint: 'For your own ntfy server, choose ntfy. A URL that Honk does not know gets Slack’s format.',
  choices: { auto: 'By its URL', slack: 'Slack', discord: 'Discord', ntfy: 'ntfy' } satisfies Record<
    WebhookFormat,
    string
  >,
};
export const METRICS: Field = {
  table: 'integrations',
  key: 'metrics_port',
  label: 'Metrics port',
  hint: 'For Prometheus on this computer. 0 is off.',
};
export const STATSD: Field = {
  table: 'integrations',
  key: 'statsd_address',
  label: 'StatsD address',
  hint: 'Gets the same metrics after each scan. A host and a port, such as 127.0.0.1:8125.',
};

export const SECTIONS: Record<string, Field[]> = {
  Leaks: [
    THRESHOLD,
    {
      table: 'pty',
      key: 'idle_after_secs',
      label: 'Idle after',
      hint: 'Seconds of silence before a terminal counts as idle',
    },
    {
      table: 'pty',
      key: 'scan_interval_secs',
      label: 'Scan interval',
      hint: 'Seconds. Honk scans sooner when terminals open or close.',
    },
  ],
  'Freeing terminals': [
    {
      table: 'pty',
      key: 'auto_release',
      label: 'Free without asking',
      hint: 'One program a line. Whenever one of these leaks, Honk frees its unused terminals and it keeps running. This does not work where the system would ask for your password, as Ubuntu does.',
    },
  ],
  'Ending processes': [AUTO_KILL, PROTECT],
  Leftovers: [
    {
      table: 'leftovers',
      key: 'auto_clean',
      label: 'End safe leftovers',
      hint: 'Without asking, Honk ends an MCP server whose agent has gone, or an abandoned agent, however few terminals it holds. Never a dev server or other command.',
    },
    {
      table: 'leftovers',
      key: 'grace_secs',
      label: 'Wait first',
      hint: 'Seconds that such a leftover gets to exit by itself',
    },
    {
      table: 'leftovers',
      key: 'keep',
      label: 'Always keep',
      hint: 'Leftovers that you want: they raise no alert, but you can still end them yourself. One name, file or folder a line; * matches anything.',
    },
  ],
  'Hung apps': [
    {
      table: 'hung',
      key: 'ignore',
      label: 'Ignore',
      hint: 'One app’s name a line, or on a Mac its bundle id. These raise no alert.',
    },
  ],
  Alerts: [
    {
      table: 'alerts',
      key: 'notifications',
      label: 'Desktop notifications',
      hint: 'Alerts appear under Activity either way',
    },
    {
      table: 'alerts',
      key: 'pool_warning_percent',
      label: 'Warn above',
      hint: 'Percent of the terminals taken',
    },
    {
      table: 'alerts',
      key: 'pool_critical_percent',
      label: 'Critical above',
      hint: 'Percent of the terminals taken',
    },
    {
      table: 'alerts',
      key: 'forecast_minutes',
      label: 'Warn ahead',
      hint: 'Minutes before terminals are expected to run out. 0 is off.',
    },
  ],
  Integrations: [WEBHOOK, WEBHOOK_FORMAT, METRICS, STATSD],
};
export const FIELDS = Object.values(SECTIONS).flat();

export function idOf({ table, key }: Pick<Edit, 'table' | 'key'>): string {
  return `${table}.${key}`;
}

/** A value as its control holds it. */
export type Draft = string | boolean;

export function toDraft(value: Value): Draft {
  return typeof value === 'boolean' ? value : [value].flat().join('\n');
}

export function fromDraft(draft: Draft, saved: Value): Value {
  if (typeof draft === 'boolean') return draft;
  if (typeof saved === 'string') return draft.trim();
  // An empty field is no number. It must not pass for 0, which turns things off.
  if (typeof saved === 'number') return draft === '' ? NaN : Number(draft);
  return linesOf(draft);
}

export function linesOf(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}
