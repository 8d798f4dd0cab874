/**
 * These are meant for the user's own Node. Electron obeys them, dies of an option that its Node lacks, or
 * drops them with an error. So they pass through Honk's processes under another name.
 */
export const NODE_VARIABLES = ['NODE_OPTIONS', 'NODE_REPL_EXTERNAL_MODULE'];

export function asideName(variable: string): string {
  return `HONK_ASIDE_${variable}`;
}

/** The environment in which to start the app's binary as the app. */
export function forApp(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const result: NodeJS.ProcessEnv = { ...env, ELECTRON_RUN_AS_NODE: undefined };
  for (const name of NODE_VARIABLES) {
    result[asideName(name)] = env[name] ?? env[asideName(name)];
    result[name] = undefined;
  }
  return result;
}

/** The environment in which `process.execPath` runs a script of Honk's, whether it is Node or the app's binary. */
export function forOwnScript(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return process.versions.electron ? { ...forApp(env), ELECTRON_RUN_AS_NODE: '1' } : env;
}

/** The environment as the user had it, for an agent, git or an editor. What a login shell has set since wins. */
export function forUsersProgram(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const result: NodeJS.ProcessEnv = { ...env, ELECTRON_RUN_AS_NODE: undefined };
  for (const name of NODE_VARIABLES) {
    result[name] = env[name] ?? env[asideName(name)];
    result[asideName(name)] = undefined;
  }
  return result;
}
