import { foldCopies } from '../../src-main/contract/leftovers/folding.ts';
import type { Leftover, Leftovers, LiveAgent } from '../../src-main/contract/leftovers/leftovers.ts';
import { describeOrigin, describeVerdict } from '../../src-main/contract/leftovers/wording.ts';
import { MAX_PORT } from '../../src-main/contract/units.ts';
import { hasEveryWord } from '../components/search-words.ts';
import { cellsOfAgent, cellsOfRow } from './cells.ts';

/** As people type a port, or paste it from an error: "3000", ":3000", "port 3000", "localhost:3000". */
const PORT = /^(?:port\s+|(?:https?:\/\/)?(?:localhost|[\d.]*|::):)?(\d{1,5})\/?$/;

export interface Matches extends Pick<Leftovers, 'leftovers' | 'agents'> {
  /** Who listens on the port that was asked for, or that none of these does. Null for any other search. */
  answer: string | null;
}

type Searched = Omit<Matches, 'answer'>;

export function search(all: Searched, query: string): Matches {
  const wanted = query.trim().toLowerCase();
  if (wanted === '') return { leftovers: all.leftovers, agents: all.agents, answer: null };
  const port = Number(PORT.exec(wanted)?.[1]);
  const isPort = port >= 1 && port <= MAX_PORT;
  if (!isPort) return { ...withWords(all, wanted), answer: null };

  const listens = ({ ports }: { ports: number[] }): boolean => ports.includes(port);
  const holders = { leftovers: all.leftovers.filter(listens), agents: all.agents.filter(listens) };
  const answer = describeHolders(holders, port);
  if (answer) return { ...holders, answer };
  // The number may be a PID, or part of a command.
  return { ...withWords(all, wanted), answer: `No leftover or running agent listens on port ${port}.` };
}

function describeHolders({ leftovers, agents }: Searched, port: number): string | null {
  const holders = [
    ...foldCopies(leftovers).map(({ lead }) => describeLeftover(lead)),
    ...agents.map(describeAgent),
  ];
  return holders.length > 0 ? `Port ${port} is held by ${holders.join(', and by ')}.` : null;
}

function describeLeftover(leftover: Leftover): string {
  return `${leftover.name} in ${leftover.project}, ${describeOrigin(leftover)}`;
}

function describeAgent({ name, project }: LiveAgent): string {
  return `${name} in ${project} or something that it started. That agent is still running, so this is no leftover`;
}

/** What an open row adds. */
function detailsOf(leftover: Leftover): (string | number)[] {
  const { command, folder, pids, ports } = leftover;
  return [describeVerdict(leftover), command, folder ?? '', 'PID', ...pids, ...ports];
}

function withWords({ leftovers, agents }: Searched, wanted: string): Searched {
  const matches = hasEveryWord(wanted);
  return {
    leftovers: foldCopies(leftovers).flatMap((row) => {
      const cells = Object.values(cellsOfRow(row));
      return row.copies.filter((copy) => matches([...cells, ...detailsOf(copy)]));
    }),
    agents: agents.filter((agent) => {
      const duplicates = agent.duplicates.map(({ count, command }) => `${count} copies of ${command}`);
      return matches([...Object.values(cellsOfAgent(agent)), ...duplicates]);
    }),
  };
}
