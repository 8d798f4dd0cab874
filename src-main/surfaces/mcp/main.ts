import { PassThrough } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import type { Contexts } from '../../core/operations/operation.ts';
import { loadTable } from '../../core/operations/table.ts';
import { ancestorsEnvironments } from '../../core/processes/ancestors-environments.ts';
import { createScanner } from '../../core/processes/scanner.ts';
import { remediesFinished } from '../../core/remedies/executor.ts';
import { FEATURES } from '../../features/features.ts';
import { adoptUsersPlaces } from '../../settings/users-places.ts';
import { closeInheritedTerminals } from '../../system/inherited-terminals.ts';
import { logFailure } from '../../system/log.ts';
import { createServer, type Calls } from './server.ts';

/** For a client that closes its end and then reads the answers. The slowest, on hung apps, takes about 6 s. */
const LAST_ANSWERS_MS = 10_000;

/** Serves MCP on stdio until the client goes, in whichever revision of the protocol the client opens with. */
export async function serve(): Promise<never> {
  // A leaker that starts Honk hands it every master, which would stay allocated for as long as this runs.
  closeInheritedTerminals();
  // Most clients pass on only a few variables.
  adoptUsersPlaces(ancestorsEnvironments());

  const table = await loadTable(FEATURES);
  const context: Contexts['mcp'] = {
    features: async () => FEATURES,
    scanner: await createScanner(),
    route: 'mcp',
    environment: async () => process.env,
  };
  const calls: Calls = new Set();
  // At the end of its input the SDK drops the calls that are under way, so it is never shown that end.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  const transport = new StdioServerTransport(input);
  serveStdio(() => createServer(table, context, calls), {
    transport,
    onerror: (error) => logFailure('could not handle a message from the MCP client', error),
  });

  await clientGone(transport);
  await Promise.race([lastAnswers(calls), delay(LAST_ANSWERS_MS)]);
  await remediesFinished();
  process.exit(0);
}

function clientGone(transport: StdioServerTransport): Promise<void> {
  return new Promise((resolve) => {
    // The SDK closes it by itself after a message that is too long.
    const tellSdk = transport.onclose;
    transport.onclose = () => {
      tellSdk?.();
      resolve();
    };
    process.stdin.once('end', resolve).once('close', resolve);
    process.stdin.on('error', (error) => logFailure('could not read from the MCP client', error));
    process.stdout.on('error', () => resolve());
    // These stay handled, so that a second signal cannot cut a release short either.
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => resolve());
  });
}

/** The SDK starts a call a few promises after it has read it, and writes the answer a few after it has returned. */
async function lastAnswers(calls: Calls): Promise<void> {
  await delay(0);
  await Promise.all(calls);
  await delay(0);
  await new Promise((resolve) => process.stdout.write('', resolve));
}
