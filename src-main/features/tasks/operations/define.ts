import type * as z from 'zod';
import { operation, type Caller, type Operation, type Surface } from '../../../core/operations/operation.ts';
import { forUsersProgram } from '../../../system/node-variables.ts';
import { connectHost, ensureHost, type Host } from '../client/connection.ts';
import type { HostContext } from '../host/context.ts';
import { describeInApp } from '../refusals/in-app.ts';
import { refusal } from '../refusals/refusal.ts';

/** Node's timers count in 32 bits, which is 24 days. */
const LONGEST_TIMER_MS = 0x7fff_ffff;

type Schema = z.ZodType;
type Result<Response extends Schema> = z.output<Response> | Promise<z.output<Response>>;
type Client = 'agency' | 'dashboard' | 'mcp';

interface HostMethod<Request extends Schema, Response extends Schema, On extends Client> {
  /** Its name on the wire. */
  method: string;
  /** Beside the host itself. */
  surfaces?: On[];
  request: Request;
  response: Response;
  inHost(request: z.output<Request>, host: HostContext): Result<Response>;
  /** It waits for an agent or for a person's own command, so a client sets no limit on it. */
  waitsLong?: true;
  /** A check that Honk's own clients make first, and that other programs on the wire are spared. */
  beforeHost?(request: z.output<Request>): void | Promise<void>;
  /** The answer when no host runs. With this, the operation never starts one, and sends it no environment. */
  withoutHost?(request: z.output<Request>): Result<Response>;
  /** Only for what it takes to find a task and stop it. Without this, an older host is refused. */
  askOlderHost?(host: Host, request: z.output<Request>): Promise<z.output<Response>>;
}

/** An operation on tasks. The app and MCP get its errors as whole sentences; the CLI and the wire as they are. */
export function taskOperation<Request extends Schema, Response extends Schema, On extends Surface>(
  entry: Operation<Request, Response, On>,
): Operation<Request, Response, On> {
  return operation({
    ...entry,
    run: (request, context) =>
      entry.run(request, context).catch(async (error: unknown) => {
        throw 'route' in context ? new Error(await describeInApp(error), { cause: error }) : error;
      }),
  });
}

/** An operation that the session host carries out. On any other surface, `run` passes the request on to it. */
export function hostOperation<Request extends Schema, Response extends Schema, On extends Client = never>(
  entry: HostMethod<Request, Response, On>,
): Operation<Request, Response, On | 'host'> & { method: string } {
  const { method, surfaces = [], request, response } = entry;
  const forBothEnds = taskOperation<Request, Response, On | 'host'>({
    surfaces: [...surfaces, 'host'],
    request,
    response,
    run: async (params, context: Caller | HostContext) =>
      'registry' in context ? entry.inHost(params, context) : forward(entry, params, context),
  });
  return { ...forBothEnds, method };
}

async function forward<Request extends Schema, Response extends Schema>(
  entry: HostMethod<Request, Response, Client>,
  request: z.output<Request>,
  caller: Caller,
): Promise<z.output<Response>> {
  const ask = (host: Host, params: z.output<Request>): Promise<z.output<Response>> => {
    if (!host.isOlder) {
      return host.call(
        entry.method,
        params,
        entry.response as z.ZodType<z.output<Response>>,
        entry.waitsLong && LONGEST_TIMER_MS,
      );
    }
    if (!entry.askOlderHost) throw refusal('olderHost');
    return entry.askOlderHost(host, params);
  };

  await entry.beforeHost?.(request);
  if (entry.withoutHost) {
    const host = await connectHost();
    return host ? ask(host, request) : entry.withoutHost(request);
  }
  const host = await ensureHost(caller);
  const env = forUsersProgram(await caller.environment());
  return ask(host, Object.assign({ env, caller_pid: process.pid }, request));
}
