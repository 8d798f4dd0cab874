import { resolveAgents } from '../../src-main/features/tasks/agents/agents.ts';
import { code, table } from './markdown.ts';

export function agentPresets(): string {
  const rows = [...resolveAgents([])].map(([name, { command, prompt, resume }]) =>
    [[name], command, prompt, resume].map(cellOf),
  );
  return table(['Name', 'Program', 'First start', 'Later starts'], rows);
}

function cellOf(words: string[]): string {
  return words.length > 0 ? code(words.join(' ')) : 'nothing';
}
