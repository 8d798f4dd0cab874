import type { Recap, Span } from '../contract/monitor/history.ts';
import type { FeatureStatus } from '../contract/monitor/status.ts';
import type { Phrasebook } from '../contract/text/phrasebook.ts';
import type { EventWords } from './monitor/alerts/episodes.ts';
import type { History } from './monitor/history/history.ts';
import type { Watch, WatchHost } from './monitor/watch.ts';
import type { Scan } from './processes/scan.ts';
import type { Remedy } from './remedies/remedy.ts';

/** A feature's part of `honk watchdog history`, with the measured spans if it knows more of them than the core. */
export type RecapPart = Partial<Recap> & { measured?: Span[] };

/** One of Honk's jobs. The core runs it, and every surface shows it, through this alone. */
export interface Feature<Operations extends object = object> {
  /** The history stores the feature's open alerts under this id, so it must never change. */
  id: string;
  /** The words for each kind of event that it raises. */
  events: Phrasebook<EventWords>;
  remedies?: Remedy[];
  /** Makes its part of a monitor. */
  watch(host: WatchHost): Watch;
  /** Its line of `honk status`. */
  status?: { topic: string; read(scan: Scan): Promise<FeatureStatus> };
  recap?(history: History, span: Span): RecapPart;
  /** A module whose every export is an operation. The daemon offers none of them, and so never runs its code. */
  operations?(): Promise<Operations>;
}

export function remedyOfKind(features: Feature[], kind: string): Remedy {
  const remedy = features.flatMap(({ remedies = [] }) => remedies).find((each) => each.kind === kind);
  if (!remedy) throw new Error(`There is no remedy "${kind}".`);
  return remedy;
}
