import which from 'which';
import { processKey } from '../../../contract/processes/process-ref.ts';
import { CpuWatch, type CpuUse } from '../../../core/processes/cpu-watch.ts';
import {
  refOf,
  type EvidenceByProcess,
  type ObservedProcess,
  type Probe,
} from '../../../core/processes/observation.ts';
import { askServers, findPromptingPanes, namePanes, tmuxServersOf } from '../close/tmux-servers.ts';
import { loadReachProbe, readReach } from '../release/access/access.ts';
import type { Dossier } from './dossier.ts';
import type { Survey } from './survey.ts';

export interface Purpose {
  namedPids: number[];
  /** Even of a process that a debugger can enter. */
  wantsInspector: boolean;
}

/** Takes the closer look that turns a survey into a dossier. */
export class Examiner {
  readonly #probe: Probe;
  readonly #cpuWatch = new CpuWatch();

  constructor(probe: Probe) {
    this.#probe = probe;
  }

  /** Looks only at named processes and at findings, and at what leads to their panes. */
  async examine(survey: Survey, { namedPids, wantsInspector }: Purpose): Promise<Dossier> {
    const named = namedPids.flatMap((pid) => survey.ledger.tree.get(pid) ?? []);
    const suspects = [...survey.findings.keys()];
    const ofInterest = [...new Set([...named, ...suspects])];
    const agents = suspects.filter((each) => survey.label(each).kind === 'agent');
    const leakers = ofInterest.filter((each) => hasLeaksToSpare(survey, each));
    const servers = tmuxServersOf(survey, ofInterest);

    const subjects = new Set([...named, ...agents, ...leakers, ...servers.values()]);
    const evidence = await this.#probe.examine(
      [...subjects].filter(({ descriptors }) => descriptors !== null),
    );
    const cpuUse = this.#compareCpu(evidence);
    const tmuxServers = await askServers(servers, evidence);
    const hasApp = ofInterest.some((each) => survey.label(each).desktopApp !== null);
    return {
      ...survey,
      evidence,
      cpuUse,
      tmuxServers,
      promptingPanes: await findPromptingPanes(
        survey,
        named.filter((each) => tmuxServers.has(each)),
      ),
      panes: namePanes(survey, tmuxServers),
      reach: await reachInto(survey, leakers, evidence, wantsInspector),
      freshLeaks: new Set(),
      canRestartApps: hasApp && which.sync('osascript', { nothrow: true }) !== null,
    };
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

/** A debugger has to leave a process one of its leaked PTYs. The inspector need not. */
function hasLeaksToSpare({ ledger, label }: Survey, subject: ObservedProcess): boolean {
  return ledger.leaksHeldBy(subject).length > (label(subject).isPlainNode ? 0 : 1);
}

async function reachInto(
  { label }: Survey,
  leakers: ObservedProcess[],
  evidence: EvidenceByProcess,
  wantsInspector: boolean,
): Promise<Dossier['reach']> {
  const reach: Dossier['reach'] = new Map();
  for (const subject of leakers) {
    const inquiry = { subject, program: label(subject), evidence: evidence.get(subject), wantsInspector };
    reach.set(subject, await readReach(await loadReachProbe(), inquiry));
  }
  return reach;
}
