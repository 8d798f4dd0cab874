import type { Plan } from '../../contract/remedies/plan.ts';
import type { Attempt, Result } from '../../contract/remedies/result.ts';
import type { Contexts } from '../../core/operations/operation.ts';
import { apply } from '../../core/operations/remedies.ts';
import { askToGoAhead, mayAsk } from './ask.ts';
import { CommandError, EXIT } from './command-result.ts';
import { Page, type OutputFlags } from './render/page.ts';

// What every command that applies a remedy shares.

export function refuseIfSettingsBroken({ scanner }: Contexts['cli'], nothingDone: string): void {
  const { problem } = scanner.settings();
  if (problem) throw new CommandError(EXIT.prerequisite, 'bad_settings', `${problem}. ${nothingDone}`);
}

/** Asks when there is someone to ask, and again if the plan has changed meanwhile. Null when they say no. */
export async function applyOrAsk(
  first: Plan,
  flags: OutputFlags & { yes?: boolean },
  context: Contexts['cli'],
  render: (page: Page, plan: Plan) => void,
): Promise<{ plan: Plan; result: Result } | null> {
  if (!mayAsk(flags)) return { plan: first, result: await apply.run({ plan: first, unseen: true }, context) };

  let plan = first;
  while (true) {
    render(new Page(process.stdout, flags), plan);
    if (!(await askToGoAhead())) return null;
    const result = await apply.run({ plan }, context);
    if (!result.revised) return { plan, result };
    plan = result.revised;
  }
}

/** A plan's facts have the shape of a result's. */
export function asPlanned({ targets, verb }: Plan): Attempt[] {
  return targets.map((target) => {
    const summary =
      'release' in target ? 'would have terminals freed' : `would be ${verb.past.toLowerCase()}`;
    return { ...target, success: false, outcome: 'planned', summary };
  });
}
