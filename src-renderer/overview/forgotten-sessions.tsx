import type { ReactNode } from 'react';
import { closeChoice } from '../../src-main/contract/remedies/choices.ts';
import { mayHaveForgottenSessions } from '../../src-main/contract/remedies/requests.ts';
import type { Usage } from '../../src-main/contract/terminals/usage.ts';
import { plural } from '../../src-main/contract/text/quantities.ts';
import { RemedyButtons } from '../remedies/remedy-buttons.tsx';

/** An idle tmux is no leak, so it comes up only once the pool is filling. */
export function ForgottenSessions({ usage }: { usage: Usage }): ReactNode {
  const servers = usage.processes.filter(mayHaveForgottenSessions);
  if (usage.pool_level === 'ok' || servers.length === 0) return null;
  return (
    <section className="panel" aria-label="Idle in tmux">
      <h2>Idle in tmux</h2>
      <ul className="rows">
        {servers.map((server) => (
          <li key={server.pid}>
            <div className="grow">
              <p>
                <strong>{server.name}</strong> <span className="muted">PID {server.pid}</span> has{' '}
                {plural(server.idle_count, 'pane')} with nothing but an untouched shell
              </p>
              <p className="command">{server.command}</p>
            </div>
            <RemedyButtons choices={[closeChoice(server)]} name={server.name} />
          </li>
        ))}
      </ul>
    </section>
  );
}
