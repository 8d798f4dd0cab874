import path from 'node:path';
import { execa } from 'execa';
import { electronFlags, ensureElectron } from './electron-runtime.ts';
import { inOwnBundle } from './mac-bundle.ts';
import { sandboxObstacle } from './sandbox.ts';

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** Runs the built CLI on this terminal. Returns the exit code. */
export async function runCli(args: string[], env: NodeJS.ProcessEnv = {}): Promise<number> {
  const options = { stdio: 'inherit', reject: false, env } as const;
  return (await execa(process.execPath, ['dist/node/honk.js', ...args], options)).exitCode ?? 1;
}

/** Runs the built app until it quits. Returns the exit code. */
export async function launchApp(env: NodeJS.ProcessEnv = {}): Promise<number> {
  const run = execa({ stdio: 'inherit', reject: false, env: { ...env, ELECTRON_RUN_AS_NODE: undefined } });
  const { executable: stock } = await ensureElectron();
  const executable = process.platform === 'darwin' ? await inOwnBundle(stock) : stock;
  const args = [path.resolve('dist/node/honk-app.js'), ...electronFlags(), ...process.argv.slice(2)];
  console.log(
    'Honk is starting. Closing its window leaves it watching; quit from the tray, the sidebar or with Ctrl-C.',
  );
  const { exitCode, signal } = await run(executable, args);
  // Where user namespaces are forbidden, as on Ubuntu 24.04, Chromium aborts without its setuid helper.
  if (
    process.platform === 'linux' &&
    (signal === 'SIGTRAP' || signal === 'SIGABRT') &&
    (await sandboxObstacle())
  ) {
    const helper = path.join(path.dirname(executable), 'chrome-sandbox');
    console.error(
      `Electron has no sandbox here. Run this, then try again:\n  sudo chown root '${helper}' && sudo chmod 4755 '${helper}'`,
    );
  }
  return exitCode ?? 1;
}
