import { isatty } from 'node:tty';
import { loadBuiltScript } from '../../../system/installation.ts';

const FOR_A_PERSON =
  'honk: This is an MCP server, for an agent to start. `honk mcp --help` shows how to add it. Ctrl-C ends it.\n';

export async function run(): Promise<never> {
  if (isatty(0)) process.stderr.write(FOR_A_PERSON);
  // It runs for days, so it is one file, and loads no other that an upgrade could have replaced.
  return loadBuiltScript<{ serve(): Promise<never> }>('honk-mcp.js').serve();
}
