import type { ReactNode } from 'react';
import type { Glance } from '../../src-main/contract/app/popover.ts';

interface Props {
  agents: Glance['agents'];
  onOpen(): void;
}

export function Agents({ agents, onOpen }: Props): ReactNode {
  if (!agents) return null;
  return (
    <section aria-label="Running agents">
      <h2>Running agents</h2>
      <ul>
        {agents.largest.map(({ key, title, figures }) => (
          <li key={key}>
            <button className="row" onClick={onOpen}>
              <span className="grow cut">{title}</span>
              <span className="muted small figures">{figures}</span>
            </button>
          </li>
        ))}
      </ul>
      {agents.remark && <p className="muted">{agents.remark}</p>}
    </section>
  );
}
