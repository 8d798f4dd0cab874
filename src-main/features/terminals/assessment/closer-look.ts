import which from 'which';
import { readHostedPtys } from '../../../core/processes/hosted-ptys.ts';
import type { EvidenceByProcess, ObservedProcess } from '../../../core/processes/observation.ts';
import type { Scan } from '../../../core/processes/scan.ts';
import { askServers, findPromptingPanes, namePanes, tmuxServersOf } from '../close/tmux-servers.ts';
import { fellowHeirsOf } from '../ledger/inheritance.ts';
import { loadAccessProbe, readAccess } from '../release/access/access.ts';
import { readLeftBehind } from '../release/left-behind.ts';
import { firstLook, type Assessment } from './assessment.ts';

interface Purpose {
  namedPids: number[];
  /** Whether to check Node's inspector too, even where a debugger can attach. */
  wantsInspector: boolean;
}

const FOR_DISPLAY: Purpose = { namedPids: [], wantsInspector: false };

/** Takes a closer look only at named processes and at findings, and at what leads to their panes. */
export async function assess(scan: Scan, { namedPids, wantsInspector } = FOR_DISPLAY): Promise<Assessment> {
  const assessment = firstLook(scan, readHostedPtys(), readLeftBehind(scan.observation.ptys));
  const named = namedPids.flatMap((pid) => assessment.ledger.tree.get(pid) ?? []);
  const suspects = [...assessment.findings.keys()];
  const ofInterest = [...new Set([...named, ...suspects])];
  const agents = suspects.filter((each) => assessment.label(each).kind === 'agent');
  const holders = [...ofInterest, ...fellowHeirsOf(assessment, ofInterest)];
  const leakers = holders.filter((each) => hasLeaksToSpare(assessment, each));
  const servers = tmuxServersOf(assessment, ofInterest);

  const subjects = new Set([...named, ...agents, ...leakers, ...servers.values()]);
  const { evidence, cpuUse } = await scan.examine([...subjects]);
  const tmuxServers = await askServers(servers, evidence);
  const namedServers = named.filter((each) => tmuxServers.has(each));
  const hasApp = ofInterest.some((each) => assessment.label(each).desktopApp !== null);
  return {
    ...assessment,
    evidence,
    cpuUse,
    tmuxServers,
    promptingPanes: await findPromptingPanes(assessment, namedServers),
    panes: namePanes(assessment, tmuxServers),
    access: await readAccessTo(assessment, leakers, evidence, wantsInspector),

    canRestartApps: hasApp && which.sync('osascript', { nothrow: true }) !== null,
  };
}

/** A debugger has to leave a process one of its leaked PTYs. The inspector need not. */
function hasLeaksToSpare({ ledger, label }: Assessment, subject: ObservedProcess): boolean {
  return ledger.leaksHeldBy(subject).length > (label(subject).isPlainNode ? 0 : 1);
}

async function readAccessTo(
  { label, ledger, leftBehind }: Assessment,
  leakers: ObservedProcess[],
  evidence: EvidenceByProcess,
  wantsInspector: boolean,
): Promise<Assessment['access']> {
  const access: Assessment['access'] = new Map();
  for (const subject of leakers) {
    // Where the debugger has had to leave something, the inspector may be the way to suggest.
    const hasSetback = ledger.leaksHeldBy(subject).some(({ id, isKept }) => leftBehind.has(id) && !isKept);
    const inquiry = {
      subject,
      parent: ledger.tree.get(subject.parentPid),
      program: label(subject),
      evidence: evidence.get(subject),
      wantsInspector: wantsInspector || hasSetback,
    };
    access.set(subject, await readAccess(await loadAccessProbe(), inquiry));
  }
  return access;
}
