import path from 'node:path';
import * as z from 'zod';
import { flag, table, wholeNumber } from '../../contract/settings/settings.ts';
import { DAY_SECS } from '../../contract/units.ts';
import { readTomlFile, validateFile } from '../../settings/toml-file.ts';
import { resolveAgents, type Agent } from './agents/agents.ts';
import { staysAmongOwnPorts } from './environment.ts';
import type { Repository } from './git/repository.ts';
import { agencyPath, globalConfigFile } from './layout.ts';
import { refusal } from './refusals/refusal.ts';

/** More than any machine runs, so it only catches a slip of the keyboard. */
const MAX_CONCURRENCY = 10_000;

const COMMAND = 'a list such as ["claude", "--continue"]';
const word = z.string({ error: COMMAND });
const words = (example: string): z.ZodOptional<z.ZodArray<z.ZodString>> => {
  const error = `a list such as ${example}`;
  return z.array(z.string({ error }), { error }).optional();
};
const agentSchema = table({
  command: z.tuple([word], word, { error: COMMAND }).optional(),
  prompt: words('["--", "{prompt}"]'),
  resume: words('["--continue"]'),
});

const COPY = 'a list of paths inside the repository, such as [".env"]';
const staysInside = (file: string): boolean =>
  !path.isAbsolute(file) && !['.', '..'].includes(path.normalize(file).split('/')[0] ?? '');
const ENV = 'a table of variables, such as { PORT = "{port}" }';
const variableName = z.string().regex(/^[A-Za-z_]\w*$/);
const variableValue = z
  .union([z.string(), z.number(), z.boolean()], { error: 'text, such as "{port}"' })
  .refine((value) => staysAmongOwnPorts(String(value)), {
    error: 'text with no port past {port+9}, since a task has ten',
  });
const worktreeSchema = table({
  copy: z.array(z.string({ error: COPY }).refine(staysInside, { error: COPY }), { error: COPY }).optional(),
  setup: z.string({ error: 'a shell command, such as "npm ci"' }).optional(),
  check: z.string({ error: 'a shell command, such as "npm test"' }).optional(),
  env: z.record(variableName, variableValue, { error: ENV }).optional(),
});

const fileSchema = table({
  log_level: z.enum(['off', 'warn', 'info', 'debug', 'trace'], { error: 'off, warn, info, debug or trace' }),
  idle_timeout_secs: wholeNumber(1, DAY_SECS),
  dwell_secs: wholeNumber(0, DAY_SECS),
  concurrency: wholeNumber(1, MAX_CONCURRENCY),
  confirm_by_default: flag,
  default_agent: z.string({ error: 'the name of an agent' }).optional(),
  pty: table({ detach_keys: z.string({ error: 'keys such as "ctrl-p,ctrl-q"' }).optional() }),
  worktree: worktreeSchema,
  agents: z.record(z.string(), agentSchema, { error: 'a table of agents' }),
});
export const partialSchema = fileSchema.partial();

export interface AgencyConfig extends Omit<z.infer<typeof fileSchema>, 'agents'> {
  agents: Map<string, Agent>;
}

export const DEFAULTS = {
  log_level: 'info',
  idle_timeout_secs: 10,
  dwell_secs: 2,
  concurrency: Infinity,
  confirm_by_default: false,
} as const;

/** Key by key, the file beside a task beats the main checkout's, which beats the global one. */
export function loadAgencyConfig(root: string, home = root): AgencyConfig {
  const global = readLayer(globalConfigFile());
  const main = readLayer(agencyPath(root, 'config.toml'));
  const own = home === root ? {} : readLayer(agencyPath(home, 'config.toml'));
  return {
    ...DEFAULTS,
    ...global,
    ...main,
    ...own,
    pty: { ...global.pty, ...main.pty, ...own.pty },
    // Another checkout may be on a branch that an agent wrote.
    worktree: {
      ...global.worktree,
      ...main.worktree,
      env: { ...global.worktree?.env, ...main.worktree?.env },
    },
    agents: resolveAgents([global, main, own].map((layer) => layer.agents ?? {})),
  };
}

/** As seen from the checkout that a command was given in. */
export function configOf({ root, current }: Repository): AgencyConfig {
  return loadAgencyConfig(root, current);
}

export function agentNamed({ agents }: AgencyConfig, name: string): Agent {
  const agent = agents.get(name);
  if (agent) return agent;
  throw refusal('unknownAgent', { name, choices: [...agents.keys()] });
}

function readLayer(file: string): z.infer<typeof partialSchema> {
  return validateFile(file, partialSchema, readTomlFile(file));
}
