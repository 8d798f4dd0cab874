import type { Holder, ShowFacts } from '../../../../contract/leftovers/leftovers.ts';
import { describeSubject } from '../../../../contract/remedies/wording.ts';
import type { Contexts } from '../../../../core/operations/operation.ts';
import { TERMINALS } from '../../../../features/handovers.ts';
import { leftoversOperation } from '../../../../features/leftovers/show.ts';

export interface Naming {
  pid?: number[];
  port?: number[];
}

export function isNaming({ pid, port }: Naming): boolean {
  return pid !== undefined || port !== undefined;
}

/** All leftovers and agents, or those that the flags name. */
export function readNamed({ pid = [], port = [] }: Naming, context: Contexts['cli']): Promise<ShowFacts> {
  return leftoversOperation(TERMINALS).run({ pids: pid, ports: port }, context);
}

/** A sentence for each port that is free, and for each PID that nobody has. */
export function describeAbsent({ pid = [], port = [] }: Naming, holders: Holder[]): string[] {
  const freePorts = port.filter((each) => !holders.some((holder) => holder.port === each));
  const freePids = pid.filter((each) => !holders.some(({ process }) => process?.pid === each));
  return [
    ...freePorts.map((each) => `Nothing listens on port ${each}`),
    ...freePids.map((each) => `PID ${each} is not running`),
  ];
}

/** A sentence for each holder that is in no leftover. */
export function describeOthers(holders: Holder[]): string[] {
  return holders.filter(({ root }) => root === null).map(describeOther);
}

function describeOther({ port, process, reason }: Holder): string {
  if (!process) return `Port ${port} is taken by a process that Honk may not read, such as another user’s`;
  const who = process.place ? `${describeSubject(process)} in ${process.place}` : describeSubject(process);
  const lead = port === undefined ? `${who} is` : `Port ${port} is taken by ${who}. That is`;
  return `${lead} no leftover, since ${reason}`;
}

export function namingFlags({ pid = [], port = [] }: Naming): string[] {
  return [
    ...pid.flatMap((each) => ['--pid', String(each)]),
    ...port.flatMap((each) => ['--port', String(each)]),
  ];
}
