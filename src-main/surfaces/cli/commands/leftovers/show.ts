import { nextCommands } from '../../../../contract/leftovers/next-commands.ts';
import { headline } from '../../../../contract/leftovers/wording.ts';
import type { CommandResult } from '../../command-result.ts';
import { commandContext } from '../../context.ts';
import { describeAbsent, describeOthers, isNaming, readNamed, type Naming } from './named.ts';

export async function run(flags: Naming & { all?: boolean }): Promise<CommandResult> {
  const facts = await readNamed(flags, await commandContext('leftovers show'));
  const { holders = [], leftovers } = facts;
  const hasHeadline = leftovers.length > 0 || !isNaming(flags);
  const sentences = [
    ...(hasHeadline ? [headline(facts)] : []),
    ...describeOthers(holders),
    ...describeAbsent(flags, holders),
  ];
  return {
    code: 'ok',
    summary: sentences.join('. '),
    facts,
    next: nextCommands(leftovers, isNaming(flags)),
    async render(page) {
      const { renderInDetail, renderOverview } = await import('../../render/leftovers.ts');
      for (const warning of facts.warnings) page.text(page.style.yellow(`Warning: ${warning}`));
      for (const sentence of sentences) page.text(page.style.bold(`${sentence}.`));
      if (isNaming(flags)) renderInDetail(page, facts);
      else renderOverview(page, facts, flags.all ?? false);
    },
  };
}
