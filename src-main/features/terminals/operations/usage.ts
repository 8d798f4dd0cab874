import { usageSchema } from '../../../contract/terminals/usage.ts';
import { nothing, operation } from '../../../core/operations/operation.ts';
import { describeUsage } from '../findings/usage.ts';

export const usage = operation({
  surfaces: ['cli'],
  request: nothing,
  response: usageSchema,
  run: async (_request, { scanner }) => describeUsage(await scanner.scan()),
});
