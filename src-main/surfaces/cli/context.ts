import type { Contexts } from '../../core/operations/operation.ts';
import { createScanner } from '../../core/processes/scanner.ts';
import type { Route } from '../../core/remedies/audit.ts';
import type { Overrides } from '../../settings/load.ts';

/** What a command hands to an operation. The route is how the audit trail names that command. */
export async function commandContext(route: Route, overrides?: Overrides): Promise<Contexts['cli']> {
  return {
    scanner: await createScanner(overrides),
    route,
    features: async () => (await import('../../features/features.ts')).FEATURES,
  };
}
