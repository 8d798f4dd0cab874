import { usageSchema } from '../contract/leaks/usage.ts';
import { describeUsage } from '../monitor/usage.ts';
import { nothing, operation } from './operation.ts';

export const usage = operation({
  surfaces: ['cli'],
  request: nothing,
  response: usageSchema,
  run: async (_request, { scanner }) => describeUsage(await scanner.scan()),
});
