import type { ReactElement, ReactNode } from 'react';
import type { LiveAgent } from '../../src-main/contract/leftovers/leftovers.ts';
import { describeAgents, RESTART_FOR_DUPLICATES } from '../../src-main/contract/leftovers/wording.ts';
import { processKey } from '../../src-main/contract/processes/process.ts';
import { FirstFew } from '../components/first-few.tsx';
import { cellsOfAgent } from './cells.ts';
import { FigureCells, FigureHeadings } from './figures.tsx';
import './leftovers.css';

/** The largest come first, and these leave room for what is below. */
const MAX_AGENTS = 5;

/** Each with the totals of all that it runs. */
export function RunningAgents({ agents }: { agents: LiveAgent[] }): ReactNode {
  if (agents.length === 0) return null;
  return (
    <section className="panel holders" aria-label="Running agents">
      <h2>{describeAgents(agents)}</h2>
      <FirstFew items={agents} most={MAX_AGENTS} noun="agent">
        {(shown) => (
          <table className="plain">
            <thead>
              <tr>
                <th>Agent, with everything that it started</th>
                <FigureHeadings />
              </tr>
            </thead>
            {shown.map((agent) => (
              <AgentRows key={processKey(agent)} agent={agent} />
            ))}
          </table>
        )}
      </FirstFew>
    </section>
  );
}

function AgentRows({ agent }: { agent: LiveAgent }): ReactElement {
  const cells = cellsOfAgent(agent);
  return (
    <tbody>
      <tr className="holder">
        <td>
          <strong>{cells.name}</strong> in {cells.project} <span className="muted small">{cells.about}</span>
        </td>
        <FigureCells figures={cells} />
      </tr>
      {agent.duplicates.length > 0 && (
        <tr>
          <td colSpan={5}>
            <div className="inset small">
              {agent.duplicates.map(({ command, count }) => (
                <p key={command} className="cut" title={command}>
                  {count} copies of <code>{command}</code>
                </p>
              ))}
              <p className="muted">{RESTART_FOR_DUPLICATES}</p>
            </div>
          </td>
        </tr>
      )}
    </tbody>
  );
}
