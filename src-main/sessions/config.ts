import * as z from 'zod';
import { table, wholeNumber } from '../contract/settings/settings.ts';
import { DAY_SECS } from '../contract/units.ts';
import { readTomlFile, validateFile } from '../settings/toml-file.ts';
import { agencyPath, globalConfigFile } from './layout.ts';

/** More than any machine runs, so it only catches a slip of the keyboard. */
const MAX_CONCURRENCY = 10_000;
const COMMAND = 'a list such as ["claude", "--continue"]';
const word = z.string({ error: COMMAND });

const fileSchema = table({
  log_level: z.enum(['off', 'warn', 'info', 'debug', 'trace'], { error: 'off, warn, info, debug or trace' }),
  idle_timeout_secs: wholeNumber(1, DAY_SECS),
  dwell_secs: wholeNumber(0, DAY_SECS),
  concurrency: wholeNumber(1, MAX_CONCURRENCY),
  confirm_by_default: z.boolean({ error: 'true or false' }),
  pty: table({ detach_keys: z.string({ error: 'keys such as "ctrl-p,ctrl-q"' }).optional() }),
  agents: z.record(z.string(), table({ command: z.tuple([word], word, { error: COMMAND }) }), {
    error: 'a table of agents',
  }),
});
const partialSchema = fileSchema.partial();
export type AgencyConfig = z.infer<typeof fileSchema>;

const DEFAULTS = {
  log_level: 'info',
  idle_timeout_secs: 10,
  dwell_secs: 2,
  concurrency: Infinity,
  confirm_by_default: false,
} as const;

/** The project's file beats the global one, which beats the defaults, key by key. */
export function loadAgencyConfig(root: string): AgencyConfig {
  const read = (file: string): Partial<AgencyConfig> => validateFile(file, partialSchema, readTomlFile(file));
  const global = read(globalConfigFile());
  const project = read(agencyPath(root, 'config.toml'));
  return {
    ...DEFAULTS,
    ...global,
    ...project,
    pty: { ...global.pty, ...project.pty },
    agents: {
      'claude-code': { command: ['claude'] },
      codex: { command: ['codex'] },
      gemini: { command: ['gemini'] },
      fake: { command: ['sh'] },
      ...global.agents,
      ...project.agents,
    },
  };
}
