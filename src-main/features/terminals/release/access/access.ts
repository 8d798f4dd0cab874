import type { ReleaseRoute } from '../../../../contract/remedies/details.ts';
import type { Evidence, ObservedProcess } from '../../../../core/processes/observation.ts';
import type { Program } from '../../../../core/processes/programs.ts';
import { logFailure } from '../../../../system/log.ts';
import type { AccessProbe, Debugger } from './probe.ts';

/** Where Node listens unless it is told otherwise. */
const USUAL_INSPECTOR_PORT = 9229;
const PORT_OPTION = /^--(?:inspect|debug)-port[= ](?:(\S*):)?(\d+)(?: |$)/;
const LOOPBACK_NAMES = new Set(['127.0.0.1', 'localhost']);

/** Whether, and how, Honk can get inside one process. */
export interface Access {
  /** Why a route is closed, as a clause that can follow "since". Null when it is open. */
  obstacles: Record<ReleaseRoute, string | null>;
  debugger: Debugger | null;
  /** A harm that the debugger might do, as such a clause. It then takes a person who names the process. */
  risk?: string | null;
  watched: Set<number>;
}

let loading: Promise<AccessProbe> | undefined;

/** Loads only this platform's probe, and only once: a repeated import still takes half a millisecond. */
export function loadAccessProbe(): Promise<AccessProbe> {
  loading ??=
    process.platform === 'darwin'
      ? import('./darwin.ts').then(({ darwinAccess }) => darwinAccess)
      : import('./linux.ts').then(({ linuxAccess }) => linuxAccess);
  return loading;
}

export interface Inquiry {
  subject: ObservedProcess;
  parent: ObservedProcess | undefined;
  program: Program;
  evidence: Evidence | undefined;
  /** Whether to check the inspector even where a debugger can attach. Listing its ports costs a third of a rescan. */
  wantsInspector: boolean;
}

export async function readAccess(probe: AccessProbe, inquiry: Inquiry): Promise<Access> {
  const { subject, parent, program, evidence, wantsInspector } = inquiry;
  if (evidence?.isBeingDebugged) {
    return noAccess('a debugger or tracer is attached to it already, and has to detach first');
  }
  if (subject.state === 'stopped') return noAccess('it is stopped, and has to be continued first');

  const found = await probe.findDebugger();
  const whyNoDebugger = 'obstacle' in found ? found.obstacle : await probe.whyNotAttachable(subject);
  const inspector =
    !wantsInspector && whyNoDebugger === null
      ? 'Honk has not looked at its inspector'
      : await whyNoInspector(probe, subject, program).catch(unreadablePorts);
  const obstacles = { debugger: whyNoDebugger, inspector };

  const isClosed = whyNoDebugger !== null && inspector !== null;
  const ptyFds = new Set(subject.descriptors?.map(({ fd }) => fd));
  const watched = isClosed ? new Set<number>() : await probe.readWatched(subject.pid, ptyFds);
  if (!watched) return noAccess('Honk cannot read which terminals it is watching');
  const risk = probe.riskOfAttaching?.(parent);
  return { obstacles, debugger: 'obstacle' in found ? null : found, risk, watched };
}

function unreadablePorts(error: unknown): string {
  logFailure('The listening ports could not be read', error);
  return 'Honk cannot read whether its inspector is open';
}

function noAccess(reason: string): Access {
  return { obstacles: { debugger: reason, inspector: reason }, debugger: null, watched: new Set() };
}

async function whyNoInspector(
  probe: AccessProbe,
  subject: ObservedProcess,
  program: Program,
): Promise<string | null> {
  const { pid, uid } = subject;
  if (!program.isPlainNode) return 'the inspector is only for agents that are known to run on plain Node';
  if (uid !== process.geteuid?.()) return 'the inspector of another user’s process is out of reach';
  if (!probe.sharesNetworkAndFiles(pid)) return 'its inspector would open inside its container or sandbox';
  if (!(await probe.catchesSigusr1(pid))) {
    return 'it is not seen to catch SIGUSR1, so the signal that opens an inspector would kill it';
  }

  const [listener] = await probe.listenersOf(pid);
  if (listener) return `it listens on port ${listener.port}, where its inspector may be open already`;
  const options = [...probe.nodeOptionsOf(pid), ...subject.argv];
  const { host, port } = inspectorAddress(options);
  if (!LOOPBACK_NAMES.has(host)) return 'its inspector would listen beyond loopback';
  if (options.some((each) => each.startsWith('--inspect-publish-uid'))) {
    return 'it was started with --inspect-publish-uid, so Honk might not find its inspector';
  }
  return whyPortIsClosed(probe, port);
}

export async function whyPortIsClosed(
  probe: AccessProbe,
  port = USUAL_INSPECTOR_PORT,
): Promise<string | null> {
  return (await probe.isPortTaken(port))
    ? `another program has port ${port}, which the inspector needs`
    : null;
}

function inspectorAddress(argv: string[]): { host: string; port: number } {
  const options = argv.map((argument, index) => PORT_OPTION.exec(`${argument} ${argv[index + 1] ?? ''}`));
  const [, host = 'localhost', port = USUAL_INSPECTOR_PORT] = options.findLast(Boolean) ?? [];
  return { host, port: Number(port) };
}
