let environment: Promise<NodeJS.ProcessEnv> | undefined;

/** An app started from the desktop has almost no PATH; this is what the user's terminal would have. */
export function loginEnvironment(): Promise<NodeJS.ProcessEnv> {
  return (environment ??= import('shell-env')
    .then(({ shellEnv }) => shellEnv(process.env.SHELL))
    .catch(() => process.env));
}
