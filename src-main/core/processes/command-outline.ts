import { displayText } from '../../contract/text/display-text.ts';
import { isSecretFlag } from '../../contract/text/secrets.ts';
import { isPlainName, readInvocation } from './invocation.ts';
import type { ObservedProcess } from './observation.ts';

const ELIDED = '…';
/** More than are ever shown, and a bound on the work. */
const MAX_WORDS = 500;
/** Words, as `--max-old-space-size` or `--noEmit`. A token that happens to begin with dashes mixes cases and digits. */
const LONG_FLAG = /^(--(?:[a-z][a-z\d._-]{0,40}|[A-Za-z][A-Za-z-]{0,40}))(=.*)?$/s;
/** What follows its letter may be a value, as in `-pPASSWORD`. */
const SHORT_FLAG = /^(-[A-Za-z])(.+)?$/s;

/**
 * All that is stored or sent of a command line: the program, its script, and the names of its flags. Any other
 * word could be a secret, and becomes `…`.
 */
export function outlineCommand(launch: Pick<ObservedProcess, 'executable' | 'argv'>): string {
  const [first = '', ...args] = launch.argv.slice(0, MAX_WORDS);
  const { script } = readInvocation(launch);
  // A program may have replaced its whole command line with one sentence.
  const [program = '', ...titleWords] = first === launch.executable ? [first] : first.split(/\s+/);
  const words = [...titleWords, ...args];
  const scriptAt = script !== null && isPlainName(script) ? words.indexOf(script) : -1;
  const flagsEndAt = words.includes('--') ? words.indexOf('--') : words.length;
  const outlined = words.map((word, index) => {
    if (index === scriptAt || index === flagsEndAt) return word;
    const isValue = index > flagsEndAt || isSecretFlag(words[index - 1] ?? '');
    return isValue ? ELIDED : outlineFlag(word);
  });
  const isNamed = program === launch.executable || isPlainName(program);
  return displayText([isNamed ? program : ELIDED, ...outlined].join(' '));
}

function outlineFlag(word: string): string {
  const [, long, value] = LONG_FLAG.exec(word) ?? [];
  if (long) return value ? `${long}=${ELIDED}` : long;
  const [, short, rest] = SHORT_FLAG.exec(word) ?? [];
  if (short) return rest ? `${short}${ELIDED}` : short;
  return ELIDED;
}
