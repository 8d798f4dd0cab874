import type { Holder } from '../../contract/leftovers/leftovers.ts';
import { refOf, type ObservedProcess } from '../../core/processes/observation.ts';
import { folderOf, nameAndCommand } from '../../core/processes/scan.ts';
import { describeRefusal } from '../../core/remedies/refusals.ts';
import { LEFTOVER_REFUSALS, whyNoLeftover } from './ending/refusals.ts';
import type { Survey } from './survey.ts';

/** Who has each of these ports and PIDs, leftover or not. Something that nobody has gets no entry. */
export async function lookUp(found: Survey, wanted: { ports: number[]; pids: number[] }): Promise<Holder[]> {
  const byPid = wanted.pids.flatMap((pid) => found.tree.get(pid) ?? []);
  const holders = byPid.map((subject) => describeHolder(found, subject));
  if (wanted.ports.length === 0) return holders;

  const sockets = await found.details.sockets(
    found.tree.all.filter(({ descriptors }) => descriptors !== null),
  );
  for (const port of new Set(wanted.ports)) {
    const listeners = [...sockets.keys()].filter((subject) => sockets.get(subject)?.ports.includes(port));
    // A server's workers share its socket.
    const topmost = listeners.filter(({ parentPid }) => !listeners.some(({ pid }) => pid === parentPid));
    holders.push(...topmost.map((subject) => ({ ...describeHolder(found, subject), port })));
    if (listeners.length > 0) continue;
    const isTaken = (await found.details.listeningPorts()).has(port);
    if (isTaken) holders.push({ port, process: null, root: null });
  }
  return holders;
}

function describeHolder(found: Survey, subject: ObservedProcess): Holder {
  const tree = found.treeOf.get(subject);
  const place = folderOf(found, subject) ?? undefined;
  const process = { ...refOf(subject), ...nameAndCommand(found, subject), place };
  if (tree) return { process, root: refOf(tree.root) };
  const reason = describeRefusal(whyNoLeftover(found, subject), { refusals: LEFTOVER_REFUSALS });
  return { process, root: null, reason };
}
