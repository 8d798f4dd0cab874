import type { ReactElement } from 'react';
import type { ProgramTotal } from '../../src-main/contract/terminals/usage.ts';

/** Ten small leakers of one program stand out here, though none is a finding. */
export function ProgramTotals({ programs }: { programs: ProgramTotal[] }): ReactElement {
  return (
    <section className="panel totals" aria-label="Totals by program" tabIndex={0}>
      <table className="plain">
        <thead>
          <tr>
            <th>Program</th>
            <th className="number">Processes</th>
            <th className="number">Terminals</th>
            <th className="number">Leaked</th>
          </tr>
        </thead>
        <tbody>
          {programs.map((total) => (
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
