import { hungFactsSchema } from '../../contract/hung/hung.ts';
import { nothing, operation } from '../../core/operations/operation.ts';
import { scanApps } from './follow.ts';

/** Asks every app once whether it responds. It needs no monitor. */
export const apps = operation({
  surfaces: ['mcp'],
  request: nothing,
  response: hungFactsSchema,
  run: () => scanApps(),
});
