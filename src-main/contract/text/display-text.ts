import { maskArgument, maskCommandText, maskSecrets } from './secrets.ts';

/** Enough to recognise a command by, and a bound on the work of masking it. */
const MAX_LENGTH = 1000;
const HEXADECIMAL = 16;
const LARGEST_BYTE = 0xff;

const SHELL = /(^|\/)(ba|da|z)?sh$/;
const RUNS_SCRIPT = /^-[a-z]*c$/;

// Controls, line separators, and the marks that reorder text around them.
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Makes other people's text safe to show or log: bounded, secrets masked, controls spelled out. */
export function displayText(text: string): string {
  return escapeControls(maskSecrets(bounded(text)));
}

/** For the screen only. What is stored or sent gets `outlineCommand`. */
export function displayCommand(argv: string[]): string {
  // A script is masked word by word, or `PORT=3000 npm run dev` would all pass for one value.
  const scriptAt = SHELL.test(argv[0] ?? '') && RUNS_SCRIPT.test(argv[1] ?? '') ? 2 : -1;
  const masked = argv
    .slice(0, MAX_LENGTH)
    .map((argument, index) => (index === scriptAt ? argument : maskArgument(argument, argv[index - 1])));
  return escapeControls(maskSecrets(maskCommandText(bounded(masked.join(' ')))));
}

function bounded(text: string): string {
  return text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text;
}

export function escapeControls(text: string): string {
  return text.replace(UNPRINTABLE, (character) => {
    const code = character.charCodeAt(0);
    const digits = code.toString(HEXADECIMAL);
    return code > LARGEST_BYTE ? `\\u${digits}` : `\\x${digits.padStart(2, '0')}`;
  });
}

export function errorMessage(error: unknown): string {
  return escapeControls(error instanceof Error ? error.message : String(error));
}

export function capitalised(phrase: string): string {
  return `${phrase.charAt(0).toUpperCase()}${phrase.slice(1)}`;
}
