import { once } from 'node:events';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import { END_LEFTOVERS } from '../../../contract/leftovers/requests.ts';
import * as remedies from '../../../core/operations/remedies.ts';
import { createScanner } from '../../../core/processes/scanner.ts';
import { Lack } from '../step.ts';
import { LIFELINE_FD, LOOPBACK, reportSchema, startRole, type Report } from '../stray.ts';
import { contextOf, requireEndable } from '../trial.ts';

type Stray = Exclude<Report, { cannotListen: string }>;

export async function endLeftover(folder: string): Promise<string> {
  const agent = startRole('strand', { folder, lifeline: 'pipe' });
  const lifeline = agent.stdio[LIFELINE_FD] as Duplex;
  try {
    const [stray] = await Promise.all([readReport(lifeline), once(agent, 'exit')]);
    return await findAndEnd(stray);
  } finally {
    lifeline.destroy();
  }
}

async function readReport(lifeline: Duplex): Promise<Stray> {
  for await (const line of createInterface(lifeline)) {
    const report = reportSchema.parse(JSON.parse(line));
    if ('cannotListen' in report) throw new Lack(`loopback does not work here: ${report.cannotListen}`);
    return report;
  }
  throw new Error('the test’s server ended before it listened');
}

async function findAndEnd({ root, server, port }: Stray): Promise<string> {
  requireEndable('server', Math.min(root, server));
  const refusal = await knock(port);
  if (refusal) throw new Lack(`loopback does not work here: ${refusal}`);

  const context = contextOf(await createScanner());
  const request = { remedy: END_LEFTOVERS, targets: [{ pid: root }] };
  const plain = await remedies.plan.run({ ...request, mode: 'clean' }, context);
  if (plain.targets.length > 0) {
    throw new Error('an ordinary clean-up would end the server, though it may be wanted');
  }

  const plan = await remedies.plan.run({ ...request, mode: 'named' }, context);
  const tree = plan.targets.find((target) => 'members' in target);
  if (!tree) throw new Error(`Honk would leave the server alone: ${plan.skipped[0]?.reason}`);
  const members = tree.members.map(({ pid }) => pid);
  if (members.join() !== [root, server].join()) {
    throw new Error('the scan did not see the server’s 2 processes');
  }
  if (!tree.ports.includes(port)) throw new Error('the scan did not see the server’s port');

  const { attempts, skipped, revised, freed_ports: freed } = await remedies.apply.run({ plan }, context);
  const [attempt] = attempts;
  if (!attempt) throw new Error(`Honk left the server alone: ${skipped[0]?.reason ?? revised?.change}`);
  if (!attempt.success) throw new Error(`the server ${attempt.summary}`);
  if ((await knock(port)) === null) throw new Error('the server’s port still answers');
  if (!freed?.includes(port)) throw new Error('the server’s port is free, but Honk did not report that');
  return 'a server whose agent had quit was found, both its processes ended, and its port came free';
}

/** Null when the port answers, and otherwise why it does not. */
function knock(port: number): Promise<string | null> {
  return new Promise((resolve) => {
    const socket = connect(port, LOOPBACK);
    socket.on('error', (error) => resolve(error.message));
    // The server hangs up, so by the time of this it has no client.
    socket.on('close', () => resolve(null));
    socket.resume();
  });
}
