import { Option } from 'commander';
import { wholeNumber } from '../definition.ts';

/** The same bound as in the settings file. */
export const MAX_THRESHOLD = 100_000;

export const commonExits = {
  2: 'a wrong flag or value',
  10: 'a prerequisite is missing',
  50: 'the scan failed',
};

export function thresholdOption(): Option {
  return new Option(
    '--threshold <count>',
    'terminals that an agent may leave unused before that counts as a leak (default: 4)',
  ).argParser(wholeNumber(1, MAX_THRESHOLD));
}
