import { stat } from 'node:fs/promises';
import { SECOND_MS } from '../../../../contract/units.ts';
import type { ObservedProcess } from '../../../../core/processes/observation.ts';
import { logFailure } from '../../../../system/log.ts';
import { findLldb } from './darwin-debugger.ts';
import { readDescriptors } from './darwin-descriptors.ts';
import { listListeners } from './darwin-listeners.ts';
import { riskToParent } from './darwin-parents.ts';
import { whySignatureForbids } from './darwin-signature.ts';
import { MACOS_TOOLS, type DarwinTools } from './darwin-tools.ts';
import type { Debugger, Listener, AccessProbe } from './probe.ts';

/** Spares most scans the asking, and still notices soon that the tools were installed. */
const ASK_AGAIN_SECS = 60;

const UNKNOWN_SIGNATURE = 'Honk could not read its signature, which says whether a debugger may attach';

interface Remembered<Answer> {
  answer: Promise<Answer>;
  until: number;
}

/** What stands between Honk and the inside of a process on macOS. */
export class DarwinAccess implements AccessProbe {
  readonly #tools: DarwinTools;
  #debugger: Remembered<Debugger | { obstacle: string }> | undefined;
  /** By path. `build` tells the file from an update that has taken its place. */
  readonly #signatures = new Map<string, Remembered<string | null> & { build: string }>();

  constructor(tools: DarwinTools = MACOS_TOOLS) {
    this.#tools = tools;
  }

  findDebugger(): Promise<Debugger | { obstacle: string }> {
    if (!isFresh(this.#debugger)) this.#debugger = { answer: findLldb(this.#tools), until: soon() };
    return this.#debugger.answer;
  }

  async whyNotAttachable({ uid, executable, hasStalled = false }: ObservedProcess): Promise<string | null> {
    if (uid !== process.geteuid?.()) return 'it belongs to another user';
    if (executable === null) return UNKNOWN_SIGNATURE;
    try {
      return await this.#askSignature(executable, hasStalled);
    } catch (error) {
      logFailure(`Could not read the signature of ${executable}`, error);
      return UNKNOWN_SIGNATURE;
    }
  }

  riskOfAttaching(parent: ObservedProcess | undefined): string | null {
    return riskToParent(parent);
  }

  async readWatched(pid: number): Promise<Set<number> | null> {
    const descriptors = await readDescriptors(pid);
    return descriptors?.watched ? new Set(descriptors.watched) : null;
  }

  async catchesSigusr1(pid: number): Promise<boolean> {
    const descriptors = await readDescriptors(pid);
    return descriptors?.catches_sigusr1 ?? false;
  }

  /** The helper gives out no variable that could hold a secret. */
  nodeOptionsOf(): string[] {
    return [];
  }

  /** macOS has no namespaces. */
  sharesNetworkAndFiles(): boolean {
    return true;
  }

  listenersOf(pid: number): Promise<Listener[]> {
    return listListeners(['-p', String(pid), '-iTCP'], this.#tools);
  }

  async isPortTaken(port: number): Promise<boolean> {
    const listeners = await listListeners([`-iTCP:${port}`], this.#tools);
    return listeners.length > 0;
  }

  async #askSignature(executable: string, mayBeOnDeadMount: boolean): Promise<string | null> {
    // A `stat` there would hold up every scan for good, where codesign has a time limit.
    const stats = mayBeOnDeadMount ? null : await stat(executable);
    const build = stats ? `${stats.ino} ${stats.mtimeMs}` : 'unknown';
    const known = this.#signatures.get(executable);
    if (isFresh(known) && known.build === build) return known.answer;

    const entry = { build, answer: whySignatureForbids(executable, this.#tools), until: soon() };
    this.#signatures.set(executable, entry);
    const reason = await entry.answer;
    // An answer holds for as long as the file does. Only a failure, or an unknown file, is worth asking about again.
    if (stats) entry.until = Infinity;
    return reason;
  }
}

export const darwinAccess: AccessProbe = new DarwinAccess();

function soon(): number {
  return performance.now() + ASK_AGAIN_SECS * SECOND_MS;
}

function isFresh<Entry extends { until: number }>(entry: Entry | undefined): entry is Entry {
  return entry !== undefined && performance.now() < entry.until;
}
