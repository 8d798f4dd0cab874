import os from 'node:os';
import type { ProcessRef } from '../../../contract/processes/process.ts';
import type { Wanted } from '../../../contract/remedies/plan.ts';
import type { BugReport } from '../../../contract/terminals/bug-report.ts';
import { displayText } from '../../../contract/text/display-text.ts';
import { outlineCommand } from '../../../core/processes/command-outline.ts';
import { refOf, type ObservedProcess } from '../../../core/processes/observation.ts';
import { VERSION } from '../../../system/installation.ts';
import { resolveUntrustedPath } from '../../../system/untrusted-file.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { countStates } from '../findings/process-report.ts';
import { describeGrowth, earlierPeak, type Count } from './growth.ts';
import { writeMarkdown } from './markdown.ts';
import { maskForStrangers } from './masking.ts';
import { readProvenance, type Version } from './provenance.ts';

/** The process that was named has gone, cannot be read, or has no PTY. */
export class NothingToReport extends Error {}

/** Writes up one process for its makers. `historyOf` gives what the monitor recorded of it, if anything. */
export async function makeBugReport(
  assessment: Assessment,
  wanted: Wanted,
  historyOf: (subject: ProcessRef) => Promise<Count[]>,
): Promise<BugReport> {
  const { ledger, label, observation, policy } = assessment;
  const subject = findSubject(assessment, wanted);
  const history = await historyOf(refOf(subject));
  if (ledger.ptysOf(subject).length === 0 && history.length === 0) {
    throw new NothingToReport(
      `PID ${subject.pid} neither holds nor uses a terminal, so there is nothing to report.`,
    );
  }
  const { home } = policy.self;
  const realHome = (await resolveUntrustedPath(home)) ?? home;
  // Masking comes before displayText, which could cut a path or a key in two.
  const mask = (text: string): string => maskForStrangers(text, [home, realHome]);
  const show = (text: string): string => displayText(mask(text));

  const { version, nodePty } = await readProvenance(subject, label(subject), realHome);
  const name = show(label(subject).name);
  const { owns, uses } = ledger.account(subject);
  const descriptors = subject.descriptors ?? [];
  const now = { time: observation.takenAt, ptys: owns.length };
  const markdown = writeMarkdown({
    pid: subject.pid,
    name,
    command: subject.argv.length > 0 ? outlineCommand(withMaskedPaths(subject, mask)) : name,
    version: version && shownVersion(version, show),
    nodePty,
    isMac: process.platform === 'darwin',
    platform: describePlatform(),
    // The terminal that it runs in is not its own, and is in none of the other figures. What Honk kept is no leak.
    states: countStates((owns.length > 0 ? owns : uses).filter(({ isKept }) => !isKept)),
    descriptorCount: descriptors.length,
    duplicateCount: descriptors.length - new Set(descriptors.map(({ pty, end }) => `${end} ${pty}`)).size,
    earlierPeak: earlierPeak(history, now)?.ptys,
    growth: describeGrowth(history, now, subject.ageSecs),
    pool: observation.pool,
    honkVersion: VERSION,
  });
  const versions = { program_version: version?.number ?? null, node_pty_version: nodePty };
  return { ...refOf(subject), name, ...versions, markdown };
}

function findSubject({ observation }: Assessment, { pid, start_id: startId }: Wanted): ObservedProcess {
  const subject = observation.processes.find((each) => each.pid === pid);
  if (startId !== undefined && subject?.startId !== startId) {
    throw new NothingToReport(`PID ${pid} has exited.`);
  }
  if (!subject) throw new NothingToReport(`No process has PID ${pid}.`);
  if (subject.descriptors === null) {
    throw new NothingToReport(`Honk may not see the open files of PID ${pid}. Ask as the user who runs it.`);
  }
  return subject;
}

function withMaskedPaths(
  { executable, argv }: ObservedProcess,
  mask: (text: string) => string,
): Pick<ObservedProcess, 'executable' | 'argv'> {
  return { executable: executable && mask(executable), argv: argv.map(mask) };
}

function shownVersion(version: Version, show: (text: string) => string): Version {
  return 'packageName' in version ? { ...version, packageName: show(version.packageName) } : version;
}

function describePlatform(): string {
  const kernel = `${os.type()} ${os.release()}`;
  return `${process.platform === 'darwin' ? `macOS (${kernel})` : kernel}, ${os.machine()}`;
}
