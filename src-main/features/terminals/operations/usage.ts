import { usageSchema } from '../../../contract/terminals/usage.ts';
import { nothing, operation } from '../../../core/operations/operation.ts';
import { readUsage } from '../findings/usage.ts';

export const usage = operation({
  surfaces: ['cli'],
  request: nothing,
  response: usageSchema,
  run: (_request, { scanner }) => readUsage(scanner),
});
