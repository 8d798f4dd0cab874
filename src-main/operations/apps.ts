import { hungFactsSchema } from '../contract/hung/hung.ts';
import { scanApps } from '../hung/follow.ts';
import { nothing, operation } from './operation.ts';

/** Asks every app once whether it responds. It needs no monitor. */
export const apps = operation({
  surfaces: ['mcp'],
  request: nothing,
  response: hungFactsSchema,
  run: () => scanApps(),
});
