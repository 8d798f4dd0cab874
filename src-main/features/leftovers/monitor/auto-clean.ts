import { END_LEFTOVERS } from '../../../contract/leftovers/requests.ts';
import { ownKey } from '../../../contract/monitor/findings.ts';
import { describeSubject } from '../../../contract/remedies/wording.ts';
import { describeDuration } from '../../../contract/text/quantities.ts';
import { SECOND_MS } from '../../../contract/units.ts';
import type { WatchHost } from '../../../core/monitor/watch.ts';
import { keyOf, refOf } from '../../../core/processes/observation.ts';
import { execute } from '../../../core/remedies/executor.ts';
import { mayActUnattended } from '../../../core/remedies/refusals.ts';
import { logFailure } from '../../../system/log.ts';
import { endLeftovers } from '../ending/remedy.ts';
import type { Terminals, Tree } from '../survey.ts';

const ROUTE = 'auto-clean';

/** Ends what has been `clean` for `leftovers.grace_secs`, in every scan of that time. */
export class AutoCleaner {
  readonly #host: WatchHost;
  readonly #terminals: Terminals;
  /** By the root's key. The clock is one that sleep does not move, since the grace is time to exit in. */
  #clean = new Map<string, { tree: Tree; since: number }>();
  #notedAt = 0;

  constructor(host: WatchHost, terminals: Terminals) {
    this.#host = host;
    this.#terminals = terminals;
  }

  /** Call it with every scan, and with none for one that failed. */
  note(trees: Tree[], now = performance.now()): void {
    const clean = trees.filter(({ action }) => action === 'clean');
    const entries = clean.map((tree) => {
      const key = keyOf(tree.root);
      return [key, { tree, since: this.#clean.get(key)?.since ?? now }] as const;
    });
    this.#clean = new Map(entries);
    this.#notedAt = now;
  }

  /** For the row of a leftover that is safe to end. */
  describe(): string | undefined {
    const { auto_clean: isOn, grace_secs: graceSecs } = this.#host.settings().leftovers;
    const mayEndAll = [...this.#clean.values()].every(({ tree }) => this.#mayEnd(tree));
    if (!isOn || !mayEndAll) return undefined;
    return `Honk ends this by itself once it has been safe to end for ${describeDuration(graceSecs)}.`;
  }

  /** Resolves to whether it ended anything. */
  async act(): Promise<boolean> {
    const { auto_clean: isOn, grace_secs: graceSecs } = this.#host.settings().leftovers;
    if (!isOn) return false;
    const waited = [...this.#clean.values()].filter(
      ({ since }) => this.#notedAt - since >= graceSecs * SECOND_MS,
    );
    const due = waited.map(({ tree }) => tree).filter((tree) => this.#mayEnd(tree));
    if (due.length === 0) return false;

    const request = {
      remedy: END_LEFTOVERS,
      mode: 'unattended' as const,
      targets: due.map(({ root }) => refOf(root)),
    };
    const order = { remedy: endLeftovers(this.#terminals), request, route: ROUTE };
    const { result } = await execute(this.#host.scanner, order);
    for (const each of result.skipped) {
      logFailure(`${ROUTE} left ${describeSubject(each)} alone`, each.reason);
    }
    // Whatever is left of them begins its grace again, so that it does not cost a full scan each time.
    for (const { root } of due) this.#clean.delete(keyOf(root));
    return result.attempts.length > 0;
  }

  #mayEnd({ root, members }: Tree): boolean {
    const isOurs = members.every((member) => mayActUnattended(member, process.geteuid?.()));
    return isOurs && this.#host.mayActOn([ownKey(refOf(root))]);
  }
}
