import * as z from 'zod';
import { settingsSchema } from '../../src-main/contract/settings/settings.ts';
import { DEFAULTS, partialSchema } from '../../src-main/features/tasks/config.ts';
import { code, explained, table } from './markdown.ts';

const SETTINGS = {
  'pty.threshold':
    'How many unused terminals an agent may hold before it counts as leaking. Other programs may hold twice as many.',
  'pty.idle_after_secs': 'How long a terminal is silent before it counts as quiet.',
  'pty.scan_interval_secs': 'How often the monitor looks. It also looks when the number of terminals moves.',
  'pty.auto_kill_threshold':
    'The monitor ends a program that is proved abandoned, and holds more leaked and idle terminals than this. 0 is off.',
  'pty.auto_release': 'The programs whose leaked terminals the monitor frees by itself.',
  'safety.allow_root': 'Whether Honk may touch root’s processes.',
  'safety.protect': 'The programs that Honk never ends, and never frees terminals from.',
  'leftovers.auto_clean': 'Whether the monitor ends the leftovers that are proved to be of no use.',
  'leftovers.grace_secs': 'How long it first waits.',
  'leftovers.keep': 'The leftovers that raise no alert, and are ended only by name.',
  'programs.agents': 'More programs to treat as agents.',
  'programs.hosts': 'More programs to treat as terminal apps or editors.',
  'hung.ignore': 'The names or bundle ids of apps whose hangs raise no alert.',
  'alerts.pool_warning_percent': 'Warn when this share of the terminals is taken.',
  'alerts.pool_critical_percent': 'Warn urgently at this share.',
  'alerts.forecast_minutes': 'Warn this long before the terminals are forecast to run out. 0 is off.',
  'alerts.notifications': 'Whether alerts go to the desktop.',
  'integrations.webhook_url': 'Where each alert is posted.',
  'integrations.webhook_format': 'The form of a post. With `auto`, the URL decides.',
  'integrations.metrics_port': 'The loopback port that serves Prometheus metrics. 0 is off.',
  'integrations.statsd_address': 'Where the same metrics go over UDP.',
};

const TASK_SETTINGS = {
  default_agent:
    'The agent of a task that names none. Without it, `run` takes the first preset that is installed.',
  concurrency: 'The most tasks that may run in this repository.',
  idle_timeout_secs: 'How long a task’s screen is still before it counts as idle.',
  dwell_secs: 'How much longer it stays idle before you are notified.',
  log_level: 'For `.agency/logs.jsonl`. `warn` logs only failures.',
  'worktree.copy': 'Ignored files or folders to copy into each worktree.',
  'worktree.setup': 'Runs on the task’s terminal before the agent, at each start until it has exited 0.',
  'worktree.check': 'Has to pass in the worktree before a merge. It has no time limit, and no terminal.',
  'worktree.env':
    'Variables for the task. A value may hold `{port}` to `{port+9}`, and name a variable, as in `"node_modules/.bin:$PATH"`.',
  'pty.detach_keys': 'What leaves `attach`, in place of Ctrl-Q. `AGENCY_DETACH_KEYS` beats it.',
  agents: '[Your own agents](agents.md#your-own-agents).',
  confirm_by_default: 'Accepted, and has no effect.',
};

export function settings(): string {
  return tableOf(settingsSchema, settingsSchema.parse({}), SETTINGS);
}

export function taskSettings(): string {
  return tableOf(partialSchema, DEFAULTS, TASK_SETTINGS);
}

function tableOf(schema: z.ZodType, defaults: object, meanings: Record<string, string>): string {
  const keys = keysOf(z.toJSONSchema(schema, { io: 'input' }));
  const rows = explained(keys, meanings).map(([key, meaning]) => [
    code(key),
    defaultOf(defaults, key),
    expectedAt(schema, key),
    meaning,
  ]);
  return table(['Key', 'Default', 'Takes', 'Meaning'], rows);
}

function keysOf({ properties = {} }: z.core.JSONSchema.JSONSchema): string[] {
  return Object.entries(properties).flatMap(([name, field]) => {
    const inner = typeof field === 'object' ? keysOf(field) : [];
    return inner.length > 0 ? inner.map((key) => `${name}.${key}`) : [name];
  });
}

function defaultOf(defaults: object, key: string): string {
  const value = key.split('.').reduce<unknown>((outer, name) => Reflect.get(Object(outer), name), defaults);
  return value === undefined || value === Infinity ? 'none' : code(JSON.stringify(value));
}

/** What Honk says that it expected, when the key has a value that fits no setting. */
function expectedAt(schema: z.ZodType, key: string): string {
  const file = key.split('.').reduceRight<unknown>((inner, name) => ({ [name]: inner }), null);
  return schema.safeParse(file).error?.issues[0]?.message ?? '';
}
