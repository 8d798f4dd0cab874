import type { NextStep } from '../../../contract/cli/envelope.ts';
import { gentlestOffer, mayHaveForgottenSessions, pidsFor } from '../../../contract/remedies/requests.ts';
import { describeSubject } from '../../../contract/remedies/wording.ts';
import { groupFindings } from '../../../contract/terminals/finding-groups.ts';
import { headline } from '../../../contract/terminals/headline.ts';
import { isAllClear } from '../../../contract/terminals/pool.ts';
import type { Usage } from '../../../contract/terminals/usage.ts';
import { plural } from '../../../contract/text/quantities.ts';
import * as operations from '../../../features/terminals/operations/usage.ts';
import { ptyStep, type CommandResult } from '../command-result.ts';
import { commandContext } from '../context.ts';
import { describeWhom, gentlerSteps, MAX_SUGGESTIONS, pidFlags, type Candidate } from '../suggestions.ts';

export async function run({ threshold }: { threshold?: number }): Promise<CommandResult> {
  const context = await commandContext('show', { threshold });
  const usage = await operations.usage.run(undefined, context);
  return {
    code: 'ok',
    summary: summarise(usage),
    facts: usage,
    next: nextSteps(usage, threshold === undefined ? [] : ['--threshold', String(threshold)]),
    render: async (page) => (await import('../render/usage.ts')).renderUsage(page, usage),
  };
}

function summarise(usage: Usage): string {
  const leaks = usage.suspected_leaks.length;
  const found = `Found ${plural(usage.total_ptys, 'terminal')} across ${plural(usage.process_count, 'process')}`;
  if (leaks > 0) return `${found}, with ${plural(leaks, 'suspected leak')}`;
  return isAllClear(usage) ? found : `${found}. ${headline(usage)}`;
}

/** Gentlest first. */
function nextSteps(usage: Usage, sameFlags: string[]): NextStep[] {
  const groups = groupFindings(usage.suspected_leaks).flatMap(({ lead, members }) => {
    const offer = gentlestOffer(lead);
    return offer
      ? [{ name: lead.name, pids: members.map(({ pid }) => pid), offer, action: lead.action }]
      : [];
  });
  const canClean = groups.some(({ action }) => action === 'clean');
  const onlyByEnding = groups.filter(({ action, offer }) => action === 'manual' && offer.kind === 'end');
  return [
    ...gentlerSteps(groups),
    ...stepsForSharedLeaks(usage),
    ...(canClean ? [ptyStep('End what is safe to end', 'clean', ...sameFlags)] : []),
    ...onlyByEnding.slice(0, MAX_SUGGESTIONS).map(stepToPlanEnding),
    ...(usage.pool_level === 'ok' ? [] : stepsForFullPool(usage)),
  ];
}

function stepToPlanEnding({ name, pids, offer }: Candidate): NextStep {
  const owner = describeWhom({ name, pids });
  const whom = offer.targets ? `the background processes that keep open the terminals of ${owner}` : owner;
  return ptyStep(`See what ending ${whom} would do`, 'clean', '--plan', ...pidFlags(pidsFor(offer, pids)));
}

function stepsForSharedLeaks({ suspected_leaks: findings }: Usage): NextStep[] {
  const steps = groupFindings(findings).flatMap(({ lead }) => {
    const run = lead.remedies.find(({ kind }) => kind === 'release')?.run;
    return run
      ? [{ run, summary: `Free the terminals of ${describeSubject(lead)} and of those that share them` }]
      : [];
  });
  return steps.slice(0, MAX_SUGGESTIONS);
}

function stepsForFullPool({ processes, higher_limit: higher }: Usage): NextStep[] {
  const servers = processes.filter(mayHaveForgottenSessions).slice(0, MAX_SUGGESTIONS);
  return [
    ...servers.map((each) => {
      const summary = `See which tmux sessions of ${describeSubject(each)} are forgotten`;
      return ptyStep(summary, 'close', '--plan', ...pidFlags([each.pid]));
    }),
    ...(higher === null ? [] : [ptyStep(`Raise the limit to ${higher}`, 'limit', '--raise')]),
  ];
}
