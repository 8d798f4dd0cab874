import { processKey } from '../contract/processes/process-ref.ts';
import { CpuWatch, type CpuUse } from '../processes/cpu-watch.ts';
import { baseName } from '../processes/invocation.ts';
import { refOf, type EvidenceByProcess, type ObservedProcess, type Probe } from '../processes/observation.ts';
import { listPanes } from '../processes/tmux.ts';
import type { Dossier } from './dossier.ts';
import { terminalOf } from './family.ts';
import type { Survey } from './survey.ts';

/** Takes the closer look that turns a survey into a dossier. */
export class Examiner {
  readonly #probe: Probe;
  readonly #cpuWatch = new CpuWatch();

  constructor(probe: Probe) {
    this.#probe = probe;
  }

  /** Looks only at named processes and agents with a finding, and at what leads to a finding's pane. */
  async examine(survey: Survey, namedPids: number[]): Promise<Dossier> {
    const named = namedPids.flatMap((pid) => survey.ledger.tree.get(pid) ?? []);
    const suspects = [...survey.findings.keys()];
    const agents = suspects.filter((each) => survey.label(each).kind === 'agent');
    const servers = tmuxServersOf(survey, [...named, ...suspects]);

    const subjects = new Set([...named, ...agents, ...servers.values()]);
    const evidence = await this.#probe.examine(
      [...subjects].filter(({ descriptors }) => descriptors !== null),
    );
    const cpuUse = this.#compareCpu(evidence);
    return { ...survey, evidence, cpuUse, panes: await namePanes(survey, servers, evidence) };
  }

  #compareCpu(evidence: EvidenceByProcess): Dossier['cpuUse'] {
    const cpuTimes = new Map<string, number>();
    for (const [subject, { cpuTime }] of evidence) {
      if (cpuTime !== null) cpuTimes.set(processKey(refOf(subject)), cpuTime);
    }
    const byKey = this.#cpuWatch.look(cpuTimes, performance.now());

    const uses = new Map<ObservedProcess, CpuUse>();
    for (const subject of evidence.keys()) {
      const use = byKey.get(processKey(refOf(subject)));
      if (use) uses.set(subject, use);
    }
    return uses;
  }
}

/** Each server with the first process of one of its panes, which got the socket's path from the server itself. */
function tmuxServersOf(survey: Survey, subjects: ObservedProcess[]): Map<ObservedProcess, ObservedProcess> {
  const servers = new Map<ObservedProcess, ObservedProcess>();
  for (const subject of subjects) {
    const { owner, users = [] } = terminalOf(survey, subject) ?? {};
    if (!owner || baseName(owner.executable) !== 'tmux') continue;
    const first = users.find(({ parentPid }) => parentPid === owner.pid);
    if (first) servers.set(owner, first);
  }
  return servers;
}

async function namePanes(
  { ledger }: Survey,
  servers: Map<ObservedProcess, ObservedProcess>,
  evidence: EvidenceByProcess,
): Promise<Dossier['panes']> {
  const panes: Dossier['panes'] = new Map();
  for (const [server, first] of servers) {
    const variable = evidence.get(first)?.environment?.TMUX;
    if (!variable) continue;
    const namesByPath = await listPanes(server, variable);
    for (const { id, path } of ledger.account(server).owns) {
      const name = namesByPath.get(path);
      if (name) panes.set(id, name);
    }
  }
  return panes;
}
