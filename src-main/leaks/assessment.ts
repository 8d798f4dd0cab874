import { groupBy } from '../contract/collections.ts';
import type { Action } from '../contract/leaks/usage.ts';
import type { Observation, ObservedProcess } from '../processes/observation.ts';
import { labellerFor, type Labeller } from '../processes/programs.ts';
import { consequencesOfEnding, type Consequences } from './consequences.ts';
import { findSuspects, type Suspicion } from './findings.ts';
import { signOfUse } from './in-use.ts';
import { Ledger } from './ledger.ts';
import { createProtection, type Context, type Protection } from './protection.ts';

export interface Verdict {
  action: Action;
  why: string;
}

export interface Judgement extends Suspicion, Verdict {
  group: string;
  consequences: Consequences;
}

/** Decides, from one observation alone, who is suspect and what may be done about each process. */
export class Assessment {
  readonly observation: Observation;
  readonly context: Context;
  readonly ledger: Ledger;
  readonly label: Labeller;
  readonly findings = new Map<ObservedProcess, Judgement>();
  readonly #protection: Protection;

  constructor(observation: Observation, context: Context) {
    this.observation = observation;
    this.context = context;
    this.ledger = new Ledger(observation, context.settings.pty.idle_after_secs);
    this.label = labellerFor(context.settings);
    this.#protection = createProtection(this.ledger.tree, this.label, context);

    const suspects = [...findSuspects(this.ledger, (each) => this.label(each).kind, context.settings.pty)];
    for (const [owner, suspicion] of suspects)
      if (suspicion.kind !== 'orphan') this.#judgeOwner(owner, suspicion);
    const orphans = suspects.filter(([, { kind }]) => kind === 'orphan');
    for (const [name, group] of groupBy(orphans, ([orphan]) => this.label(orphan).name)) {
      this.#judgeOrphans(name, group);
    }
  }

  verdict(subject: ObservedProcess): Verdict {
    return this.findings.get(subject) ?? this.#protect(subject) ?? manual('it is not a suspected leak');
  }

  /** The tasks of Honk's session host whose PTYs a process owns or uses. */
  tasksOf(subject: ObservedProcess): string[] {
    const { hosted } = this.context;
    return this.ledger
      .ptysOf(subject)
      .flatMap(
        ({ owner, path }) =>
          (owner && owner.pid === hosted?.pid && this.label(owner).isHonk && hosted.tasks[path]) || [],
      );
  }

  #protect(subject: ObservedProcess): Verdict | null {
    const why = this.#protection(subject);
    return why ? { action: 'never', why } : null;
  }

  #judgeOwner(owner: ObservedProcess, suspicion: Suspicion): void {
    const consequences = consequencesOfEnding(this.ledger, [owner]);
    const verdict = this.#protect(owner) ?? this.#ownerVerdict(owner, consequences);
    this.findings.set(owner, {
      ...suspicion,
      ...verdict,
      group: `${owner.pid}:${owner.startId}`,
      consequences,
    });
  }

  #ownerVerdict(owner: ObservedProcess, consequences: Consequences): Verdict {
    // An innocent server that inherited masters looks just like a leaker.
    if (this.label(owner).kind !== 'agent') return manual('it is not a known agent');
    const [task] = this.tasksOf(owner);
    if (task) return manual(`it works on the task ${task}, which was left running on purpose`);
    const sign = signOfUse(this.ledger, owner, this.context.settings.pty.idle_after_secs);
    if (sign) return manual(`it is in use: ${sign}`);
    if (consequences.freed.size === 0)
      return manual('other processes hold the same PTYs, so it would free none');
    return (
      this.spareBystanders(consequences) ?? { action: 'clean', why: 'it is an agent that nobody is using' }
    );
  }

  #judgeOrphans(name: string, orphans: [ObservedProcess, Suspicion][]): void {
    const verdicts = new Map(
      orphans.map(([orphan]) => [orphan, this.#protect(orphan) ?? this.#orphanVerdict(orphan)]),
    );
    const membersWith = (action: Action): ObservedProcess[] =>
      [...verdicts].filter(([, verdict]) => verdict.action === action).map(([orphan]) => orphan);

    // Sparing one shell can pin another's PTY, so narrow the group until every member frees its own.
    for (
      let size = Infinity, group = membersWith('clean');
      group.length < size;
      group = membersWith('clean')
    ) {
      size = group.length;
      const consequences = consequencesOfEnding(this.ledger, group);
      const objection = this.spareBystanders(consequences);
      for (const shell of group) {
        const freesOwn = this.ledger.account(shell).uses.some((pty) => consequences.freed.has(pty));
        if (!freesOwn) verdicts.set(shell, manual('other processes hold its PTY, so it would free none'));
        else if (objection) verdicts.set(shell, objection);
      }
    }

    const suspicions = new Map(orphans);
    for (const [action, members] of groupBy(verdicts, ([, verdict]) => verdict.action)) {
      const consequences = consequencesOfEnding(this.ledger, membersWith(action));
      for (const [orphan, verdict] of members) {
        const reason = suspicions.get(orphan)?.reason ?? '';
        this.findings.set(orphan, {
          kind: 'orphan',
          reason,
          ...verdict,
          group: `${action}:${name}`,
          consequences,
        });
      }
    }
  }

  #orphanVerdict(orphan: ObservedProcess): Verdict {
    const { prompt } = this.ledger.account(orphan);
    if (prompt?.state !== 'orphaned') return manual('it may be a job that was left running on purpose');
    if (!prompt.quiet && prompt.master !== 'closed') return manual('its terminal was used recently');
    return { action: 'clean', why: 'it is an unreachable shell with nothing running' };
  }

  /** A hangup ends a process as surely as a signal does, so it may reach only shells with nothing to lose. */
  spareBystanders({ hungUp }: Consequences): Verdict | null {
    for (const [bystander, pty] of hungUp) {
      const { protectedBy, isHonk } = this.label(bystander);
      const resting =
        pty.state === 'idle' || (pty.state === 'orphaned' && this.ledger.account(bystander).prompt);
      if (protectedBy || isHonk || !resting) return manual(`ending it would hang up PID ${bystander.pid}`);
    }
    return null;
  }
}

function manual(why: string): Verdict {
  return { action: 'manual', why };
}
