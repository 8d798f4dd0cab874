import { VERSION } from '../../../system/installation.ts';
import type { CommandResult } from '../command-result.ts';

export async function run(): Promise<CommandResult> {
  return { code: 'ok', summary: `honk version ${VERSION}`, facts: { version: VERSION } };
}
