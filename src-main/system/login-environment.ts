import { logFailure } from './log.ts';

let environment: Promise<NodeJS.ProcessEnv> | undefined;

/** An app started from the desktop has almost no PATH; this is what the user's terminal would have. */
export function loginEnvironment(): Promise<NodeJS.ProcessEnv> {
  environment ??= askLoginShell();
  return environment;
}

async function askLoginShell(): Promise<NodeJS.ProcessEnv> {
  try {
    const { shellEnv } = await import('shell-env');
    return await shellEnv(process.env.SHELL);
  } catch (error) {
    // The full message quotes the shell's output, and so perhaps the environment's secrets.
    const { shortMessage } = error as { shortMessage?: string };
    logFailure('could not read the login shell’s environment', shortMessage ?? error);
    return process.env;
  }
}
