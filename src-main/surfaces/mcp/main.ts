import { setTimeout as delay } from 'node:timers/promises';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { loadTable } from '../../core/operations/table.ts';
import { ancestorsEnvironments } from '../../core/processes/ancestors-environments.ts';
import { createScanner } from '../../core/processes/scanner.ts';
import { remediesFinished } from '../../core/remedies/executor.ts';
import { FEATURES } from '../../features/features.ts';
import { adoptUsersPlaces } from '../../settings/users-places.ts';
import { closeInheritedTerminals } from '../../system/inherited-terminals.ts';
import { logFailure } from '../../system/log.ts';
import { createServer } from './server.ts';

/** For a client that closes its end and then reads the answers. The slowest, on hung apps, takes about 6 s. */
const LAST_ANSWERS_MS = 10_000;

/** Serves MCP on stdio until the client goes. */
export async function serve(): Promise<never> {
  // A leaker that starts Honk hands it every master, which would stay allocated for as long as this runs.
  closeInheritedTerminals();
  // Most clients pass on only a few variables.
  adoptUsersPlaces(ancestorsEnvironments());

  const { server, callsFinished } = createServer(await loadTable(FEATURES), {
    features: async () => FEATURES,
    scanner: await createScanner(),
    route: 'mcp',
    environment: async () => process.env,
  });
  server.server.onerror = (error) => logFailure('could not handle a message from the MCP client', error);
  const clientGone = new Promise<void>((resolve) => {
    server.server.onclose = resolve;
    process.stdin.once('end', resolve).once('close', resolve);
    process.stdout.once('error', () => resolve());
    // These stay handled, so that a second signal cannot cut a release short either.
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => resolve());
  });
  await server.connect(new StdioServerTransport());

  await clientGone;
  await Promise.race([callsFinished().then(flushStdout), delay(LAST_ANSWERS_MS)]);
  await remediesFinished();
  process.exit(0);
}

/** The SDK writes an answer a few promises after its tool has returned. */
async function flushStdout(): Promise<void> {
  await delay(0);
  await new Promise((resolve) => process.stdout.write('', resolve));
}
