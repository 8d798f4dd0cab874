import { pathToFileURL } from 'node:url';
import type { Envelope } from '../../contract/cli/envelope.ts';
import { unpackedFile } from '../../system/installation.ts';
import { EXIT, type CommandResult } from './command-result.ts';
import type { CommandDefinition } from './definition.ts';
import type { OutputFlags } from './render/page.ts';

export async function report(
  result: CommandResult,
  flags: OutputFlags,
  definition?: CommandDefinition,
): Promise<void> {
  process.exitCode = result.exitCode ?? EXIT.ok;
  if (flags.json) {
    process.stdout.write(`${JSON.stringify(envelope(result, definition))}\n`);
    return;
  }
  const { Page } = await import('./render/page.ts');
  const isBareFailure = process.exitCode !== EXIT.ok && !result.render;
  const page = new Page(isBareFailure ? process.stderr : process.stdout, flags);
  if (result.render) await result.render(page);
  else page.text(isBareFailure ? `${page.style.red('honk:')} ${result.summary}` : result.summary);
  page.nextSteps(result.next ?? []);
}

function envelope(result: CommandResult, definition: CommandDefinition | undefined): Envelope {
  const path = definition?.path ?? [];
  const isError = result.failed || (result.exitCode ?? EXIT.ok) >= EXIT.usage;
  const manual = unpackedFile('docs', definition?.manual ?? 'reference/commands.md');
  return {
    version: '1.0',
    command: ['honk', ...path],
    status: isError ? 'error' : 'ok',
    changed: result.changed ?? false,
    code: [...path, result.code].join('.'),
    summary: result.summary,
    run_id: crypto.randomUUID(),
    duration_ms: Math.round(performance.now()),
    facts: result.facts ?? {},
    links: [{ rel: 'docs', href: pathToFileURL(manual).href }],
    next: result.next ?? [],
    commands: result.commands,
  };
}
