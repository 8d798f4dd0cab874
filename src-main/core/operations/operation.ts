import * as z from 'zod';
import type { Settings } from '../../contract/settings/settings.ts';
import type { Overrides } from '../../settings/load.ts';
import type { Fate } from '../../settings/upgrade.ts';
import type { Monitor } from '../monitor/monitor.ts';
import type { Scanner } from '../processes/scanner.ts';
import type { Route } from '../remedies/audit.ts';
import { parseRequest } from './parse-request.ts';

export interface Caller {
  /** The person's own environment, for the programs that are run for them. */
  environment(): Promise<NodeJS.ProcessEnv>;
}

/** What each surface hands to an operation. */
export interface Contexts {
  cli: { scanner: Scanner; route: Route; monitor?: undefined };
  /** `honk agency`, which needs no scanner and so starts without one. */
  agency: Caller;
  dashboard: Caller & { scanner: Scanner; route: Route; monitor: Monitor };
  mcp: Caller & { scanner: Scanner; route: Route; monitor?: undefined };
  socket: {
    /** Only the daemon has any. */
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

/** Checks what goes in and what comes out. */
export async function runChecked(
  entry: Operation,
  argument: unknown,
  context: Contexts[Surface],
): Promise<unknown> {
  const response = await entry.run(parseRequest(entry.request, argument), context);
  return entry.response.parse(response);
}

/** The request or response of an operation that has none. */
export const nothing = z.void();
