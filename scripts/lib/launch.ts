import path from 'node:path';
import { execa } from 'execa';
import { buildEverything } from './build.ts';
import { electronFlags, ensureElectron } from './electron-runtime.ts';
import { sandboxObstacle } from './sandbox.ts';

/** Runs the app until it quits, or prints one scan where it cannot be shown. Returns the exit code. */
export async function launch(env: NodeJS.ProcessEnv = {}): Promise<number> {
  await buildEverything();
  const run = execa({ stdio: 'inherit', reject: false, env: { ...env, ELECTRON_RUN_AS_NODE: undefined } });
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    console.log('There is no display to show the app on, so here is `honk watchdog pty show` instead.\n');
    return (await run(process.execPath, ['dist/node/honk.js', 'watchdog', 'pty', 'show'])).exitCode ?? 1;
  }
  const { executable } = await ensureElectron();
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
