import { pathToFileURL } from 'node:url';
import type { Envelope } from '../contract/envelope.ts';
import { unpackedFile } from '../settings/installation.ts';
import type { CommandDefinition, OutputFlags } from './definition.ts';
import { EXIT, type Outcome } from './outcome.ts';

export async function report(
  outcome: Outcome,
  flags: OutputFlags,
  definition?: CommandDefinition,
): Promise<void> {
  process.exitCode = outcome.exitCode ?? EXIT.ok;
  if (flags.json) {
    process.stdout.write(`${JSON.stringify(envelope(outcome, definition))}\n`);
    return;
  }
  const { Page } = await import('./render/page.ts');
  const isBareFailure = process.exitCode !== EXIT.ok && !outcome.render;
  const page = new Page(isBareFailure ? process.stderr : process.stdout, flags);
  if (outcome.render) await outcome.render(page);
  else page.text(isBareFailure ? `${page.style.red('honk:')} ${outcome.summary}` : outcome.summary);
  page.nextSteps(outcome.next ?? []);
}

function envelope(outcome: Outcome, definition: CommandDefinition | undefined): Envelope {
  const path = definition?.path ?? [];
  return {
    version: '1.0',
    command: ['honk', ...path],
    status: outcome.failed || (outcome.exitCode ?? EXIT.ok) >= EXIT.usage ? 'error' : 'ok',
    changed: outcome.changed ?? false,
    code: [...path, outcome.code].join('.'),
    summary: outcome.summary,
    run_id: crypto.randomUUID(),
    duration_ms: Math.round(performance.now()),
    facts: outcome.facts ?? {},
    links: [{ rel: 'docs', href: pathToFileURL(unpackedFile('docs', definition?.manual ?? 'cli.md')).href }],
    next: outcome.next ?? [],
  };
}
