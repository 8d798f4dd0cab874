import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { agentPresets } from './agents.ts';
import { commands } from './commands.ts';
import { hostErrors, hostMethods } from './host.ts';
import { mcpTools } from './mcp.ts';
import { metrics } from './metrics.ts';
import { schemaFiles } from './schemas.ts';
import { settings, taskSettings } from './settings.ts';

const FOLDER = 'docs/reference';
/** The prose around these is written by hand. */
const GENERATED = /(<!-- npm run reference writes: (\w+) -->\n).*?(<!-- end -->)/gs;

/** Each page of the reference, with its generated parts as the code has them now. */
export async function referencePages(): Promise<[file: string, text: string][]> {
  const parts: Record<string, string> = {
    agentPresets: agentPresets(),
    commands: commands(),
    hostErrors: hostErrors(),
    hostMethods: hostMethods(),
    mcpTools: await mcpTools(),
    metrics: metrics(),
    schemaFiles: schemaFiles(),
    settings: settings(),
    taskSettings: taskSettings(),
  };
  function fill(_whole: string, opening: string, name: string, closing: string): string {
    if (!(name in parts)) throw new Error(`The reference asks for "${name}", which nothing generates.`);
    return `${opening}\n${parts[name]}\n\n${closing}`;
  }
  const files = readdirSync(FOLDER).map((name) => path.join(FOLDER, name));
  return files.map((file) => [file, readFileSync(file, 'utf8').replace(GENERATED, fill)]);
}
