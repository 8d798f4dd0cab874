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

  /** Looks only at named processes, and at findings that need it: for an agent's proof, or a pane's name. */
  async examine(survey: Survey, namedPids: number[]): Promise<Dossier> {
    const named = namedPids.flatMap((pid) => survey.ledger.tree.get(pid) ?? []);
    const suspects = [...survey.findings.keys()].filter(
      (each) => survey.label(each).kind === 'agent' || tmuxServerOf(survey, each),
    );
    const readable = [...new Set([...named, ...suspects])].filter(({ descriptors }) => descriptors !== null);
    const evidence = await this.#probe.examine(readable);
    return {
      ...survey,
      evidence,
      cpuUse: this.#compareCpu(evidence),
      panes: await namePanes(survey, evidence),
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

async function namePanes(survey: Survey, evidence: EvidenceByProcess): Promise<Dossier['panes']> {
  const variables = new Map<ObservedProcess, string>();
  for (const [subject, { environment }] of evidence) {
    const server = tmuxServerOf(survey, subject);
    if (server && environment?.TMUX) variables.set(server, environment.TMUX);
  }

  const panes: Dossier['panes'] = new Map();
  for (const [server, variable] of variables) {
    const namesByPath = await listPanes(server, variable);
    for (const { id, path } of survey.ledger.account(server).owns) {
      const name = namesByPath.get(path);
      if (name) panes.set(id, name);
    }
  }
  return panes;
}

/** It is about to be run, so its executable must be tmux, and not just its title. */
function tmuxServerOf(survey: Survey, subject: ObservedProcess): ObservedProcess | null {
  const owner = terminalOf(survey, subject)?.owner;
  return owner && baseName(owner.executable) === 'tmux' ? owner : null;
}
