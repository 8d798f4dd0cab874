import type { ReactNode } from 'react';
import type { ProgramTotal } from '../../src-main/contract/terminals/usage.ts';

/** The Processes view has the rest. */
const MAX_ROWS = 8;

/** Ten small leakers of one program stand out here, though none is a finding. */
export function ProgramTotals({ programs }: { programs: ProgramTotal[] }): ReactNode {
  if (programs.length === 0) return null;
  return (
    <section className="panel" aria-label="Totals by program">
      <table className="plain">
        <thead>
          <tr>
            <th>Program</th>
            <th className="number">Processes</th>
            <th className="number">Terminals owned</th>
            <th className="number">Leaked</th>
          </tr>
        </thead>
        <tbody>
          {programs.slice(0, MAX_ROWS).map((total) => (
            <tr key={total.name}>
              <td>{total.name}</td>
              <td className="number">{total.process_count}</td>
              <td className="number">{total.pty_count}</td>
              <td className="number">{total.leaked_count}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
