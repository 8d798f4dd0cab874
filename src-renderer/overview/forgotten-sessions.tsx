import type { ReactElement, ReactNode } from 'react';
import { closeChoice } from '../../src-main/contract/remedies/choices.ts';
import { mayHaveForgottenSessions } from '../../src-main/contract/remedies/requests.ts';
import { sessionsOf } from '../../src-main/contract/remedies/target.ts';
import type { ProcessReport, Usage } from '../../src-main/contract/terminals/usage.ts';
import { plural } from '../../src-main/contract/text/quantities.ts';
import { Notice } from '../components/notice.tsx';
import { RemedyButtons } from '../remedies/remedy-buttons.tsx';
import { useClosePlan } from '../remedies/use-close-plan.ts';

/** An idle tmux is no leak, so it comes up only once the pool is filling. */
export function ForgottenSessions({ usage }: { usage: Usage }): ReactNode {
  if (usage.pool_level === 'ok') return null;
  const servers = usage.processes.filter(mayHaveForgottenSessions);
  return servers.map((server) => <Server key={server.pid} server={server} />);
}

function Server({ server }: { server: ProcessReport }): ReactElement | null {
  const { value: plan, error } = useClosePlan(server);
  if (error) return <Notice>Honk cannot tell whether tmux has forgotten sessions: {error}</Notice>;
  const count = plan?.targets.flatMap(sessionsOf).length ?? 0;
  if (!plan || count === 0) return null;

  return (
    <section className="panel offer" aria-label="Idle in tmux">
      <div className="grow">
        <strong>
          tmux is holding {plural(plan.frees, 'terminal')} in {plural(count, 'forgotten session')}
        </strong>
        <p className="command">{server.command}</p>
      </div>
      <RemedyButtons choices={[closeChoice(server)]} name={server.name} />
    </section>
  );
}
