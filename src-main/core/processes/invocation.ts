import path from 'node:path';
import { isSecretFlag } from '../../contract/text/secrets.ts';
import { rememberBy } from '../../system/remember.ts';
import type { ObservedProcess } from './observation.ts';

type Launch = Pick<ObservedProcess, 'executable' | 'argv'>;

/** A probe's last argument, in the place of those that it could not tell from the environment. */
export const REST_UNKNOWN = '…';

interface Interpreter {
  names: RegExp;
  /** Options whose value is the next argument. */
  takesValue?: RegExp;
  /** Options that supply the program as text, so that no script follows. */
  inlineCode?: RegExp;
  /** Options with which the program comes on stdin, so that what follows are its arguments. */
  readsStdin?: RegExp;
  subcommand?: string;
}

const SHELL: Interpreter = {
  names: /^(sh|ash|bash|dash|zsh|ksh|mksh|fish|csh|tcsh|nu)(-[\d.]+)?$/,
  takesValue: /^(--rcfile|--init-file|[-+][oO])$/,
  inlineCode: /^(-[a-zA-Z]*c|--command)/,
  readsStdin: /^-[a-zA-Z]*s[a-zA-Z]*$/,
};

const INTERPRETERS: Interpreter[] = [
  SHELL,
  {
    names: /^(node|nodejs|bun|deno|electron)$/,
    takesValue:
      /^(-r|-C|-d|--(define|require|import|preload|(experimental-)?loader|conditions|config|cwd|env-file|title))$/,
    inlineCode: /^(-e|-p|-pe|--eval|--print)(=|$)/,
    readsStdin: /^-$/,
    subcommand: 'run',
  },
  {
    names: /^python[\d.]*$/,
    takesValue: /^-[WX]$/,
    inlineCode: /^-[bBdEiIOqsSuv]*(c|m.)/,
    readsStdin: /^-$/,
  },
  {
    names: /^(ruby|perl)[\d.]*$/,
    takesValue: /^-[Ir]$/,
    inlineCode: /^-[a-zA-Z]*[eE]$|^-[alnpw]*[eE]/,
    readsStdin: /^-$/,
  },
];

const SCRIPT_ENDING = /\.([cm]?[jt]sx?|py|rb|pl|sh)$/;

/** What a process runs, as paths or bare names. */
export interface Invocation {
  executable: string | null;
  argv0: string | null;
  script: string | null;
  /** What was passed to the program, without its interpreter's share. Null when its title has overwritten that. */
  programArguments: string[] | null;
  /** It is a shell with no script and no `-c`. */
  interactiveShell: boolean;
}

/** Every scan asks this of every shell, so the answer is kept until the process is read again. */
export const readInvocation: (launch: Launch) => Invocation = rememberBy(({ argv }) => argv, parseInvocation);

function parseInvocation(launch: Launch): Invocation {
  const { executable, argv } = launch;
  const argv0 = readArgv0(launch);
  const interpreter = interpreterNamed(argv0 ?? executable);
  const args = argv.slice(1);
  const program = interpreter && findProgram(interpreter, args);
  // An interpreter under another name, and with no script, has set its title.
  const hasSetTitle = !interpreter && args.length === 0 && interpreterNamed(executable) !== undefined;
  // A shell by name alone could be anything that set its title.
  const reallyShell =
    executable === null || SHELL.names.test(baseName(executable)) || baseName(executable) === 'busybox';
  return {
    executable,
    argv0,
    script: program?.script ?? null,
    programArguments: hasSetTitle || argv.at(-1) === REST_UNKNOWN ? null : (program?.rest ?? args),
    interactiveShell: interpreter === SHELL && argv0 !== null && !program && reallyShell,
  };
}

export function isShell(launch: Launch): boolean {
  const { argv0, executable } = readInvocation(launch);
  return interpreterNamed(argv0 ?? executable) === SHELL;
}

/** A shell that runs the text of its `-c`, and so only wraps what that starts. */
export function isWrapperShell(launch: Launch): boolean {
  const { script, interactiveShell } = readInvocation(launch);
  return isShell(launch) && script === null && !interactiveShell;
}

/** Whether it can be a file's or a program's name, and not a URL, a setting or JSON, which may hold a secret. */
export function isPlainName(word: string): boolean {
  return word !== '' && !/=|[{[]\s*["']|:\/\/|:.*@/.test(word);
}

/** Nix puts a launcher in a program's place, and hides the program as `.NAME-wrapped` or `.NAME-unwrapped`. */
/** The name of the program itself, and never of a script that it runs. */
export function commandName(launch: Launch): string {
  const { executable, argv0 } = readInvocation(launch);
  return baseName(executable ?? argv0);
}

export function baseName(file: string | null): string {
  const name = path.posix.basename(file ?? '');
  return /^\.+(.+?)(?:-(?:un)?wrapped_*)+$/.exec(name)?.[1] ?? name;
}

function interpreterNamed(file: string | null): Interpreter | undefined {
  const name = baseName(file).toLowerCase();
  return INTERPRETERS.find(({ names }) => names.test(name));
}

/** Programs may overwrite `argv[0]` with a sentence, whose later words and folders mean nothing. */
function readArgv0({ executable, argv: [first] }: Launch): string | null {
  if (!first || first === REST_UNKNOWN) return null;
  if (first === executable) return first;
  const name = first.replace(/^-/, ''); // The mark of a login shell.
  if (!/\s/.test(name)) return name;
  if (name.startsWith('/')) return executable === null && !name.includes(' -') ? name : null;
  return name.split(/:?\s/, 1)[0] || null;
}

function findProgram(
  interpreter: Interpreter,
  args: string[],
): { script: string | null; rest: string[] } | undefined {
  for (const [index, argument] of args.entries()) {
    const previous = args[index - 1] ?? '';
    if (interpreter.takesValue?.test(previous) || isSecretFlag(previous)) continue;
    if (interpreter.inlineCode?.test(argument)) return { script: null, rest: args.slice(index + 1) };
    const isScript = !/^[-+]/.test(argument) && argument !== interpreter.subcommand;
    if (!isScript) continue;
    // A flag that the table lacks may take a value, which must not pass for the script that follows.
    const mayBeValue = /^--[^=]+$/.test(previous) && !argument.includes('/') && !SCRIPT_ENDING.test(argument);
    if (mayBeValue && args.slice(index + 1).some((each) => SCRIPT_ENDING.test(each))) continue;
    const isOnStdin = args.slice(0, index).some((each) => interpreter.readsStdin?.test(each));
    if (isOnStdin || argument === REST_UNKNOWN) return { script: null, rest: args.slice(index) };
    return { script: argument, rest: args.slice(index + 1) };
  }
  return undefined;
}
