import * as z from 'zod';
import type { Settings } from '../../contract/settings/settings.ts';
import type { Overrides } from '../../settings/load.ts';
import type { Fate } from '../../settings/upgrade.ts';
import type { Feature } from '../feature.ts';
import type { Monitor } from '../monitor/monitor.ts';
import type { Scanner } from '../processes/scanner.ts';
import type { Route } from '../remedies/audit.ts';

export interface Caller {
  /** The person's own environment, for the programs that are run for them. */
  environment(): Promise<NodeJS.ProcessEnv>;
}

export interface Tools {
  scanner: Scanner;
  route: Route;
  /** Most commands need none but their own, and start sooner without them. */
  features(): Promise<Feature[]>;
}

/** What each surface hands to an operation. */
export interface Contexts {
  cli: Tools & { monitor?: undefined };
  /** `honk agency`, which needs no scanner and so starts without one. */
  agency: Caller;
  dashboard: Tools & Caller & { monitor: Monitor };
  mcp: Tools & Caller & { monitor?: undefined };
  socket: {
    /** The flags that a daemon was started with. */
    flags?: Overrides;
    settings(): Settings;
    fateOfCode(): Fate;
    /** Null while the daemon stands by. */
    monitor: Pick<Monitor, 'snapshot' | 'rescan' | 'snooze'> | null;
  };
}
export type Surface = keyof Contexts;

/** Something that a person or a program can ask of Honk. */
export interface Operation<
  Request extends z.ZodType = z.ZodType,
  Response extends z.ZodType = z.ZodType,
  Offering extends Surface = Surface,
> {
  surfaces: Offering[];
  request: Request;
  response: Response;
  /** It can rely only on what every one of its surfaces provides. */
  run(request: z.output<Request>, context: Contexts[Offering]): Promise<z.output<Response>>;
}

/** Does nothing, but lets the compiler check an entry's function against its schemas and surfaces. */
export function operation<Request extends z.ZodType, Response extends z.ZodType, Offering extends Surface>(
  entry: Operation<Request, Response, Offering>,
): Operation<Request, Response, Offering> {
  return entry;
}

export function offeredOn(surface: Surface, operations: object): Map<string, Operation> {
  const entries: [string, Operation][] = Object.entries(operations);
  return new Map(entries.filter(([, { surfaces }]) => surfaces.includes(surface)));
}

/** Runs an operation for a caller in another process, and checks what goes in and what comes out. */
export async function perform<On extends Surface>(
  operations: object,
  surface: On,
  { name, argument }: { name: string; argument?: unknown },
  context: Contexts[On],
): Promise<unknown> {
  const entry: Operation | null = Object.hasOwn(operations, name) ? Reflect.get(operations, name) : null;
  if (!entry?.surfaces.includes(surface)) throw new Error('There is no such request.');
  const request = entry.request.safeParse(argument);
  if (!request.success) throw new Error(`The request is malformed: ${z.prettifyError(request.error)}`);
  return entry.response.parse(await entry.run(request.data, context));
}

/** The request or response of an operation that has none. */
export const nothing = z.void();
