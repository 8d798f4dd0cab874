import xterm from '@xterm/headless';
import pty from 'node-pty';

/** Runs a command on a real PTY, with an emulator standing in for the user's terminal. */
export function openTerminal(
  scene,
  [file, ...args],
  { cols = 80, rows = 24, env = {}, cwd = scene.home } = {},
) {
  const screen = new xterm.Terminal({ cols, rows, allowProposedApi: true });
  const child = pty.spawn(file, args, { cols, rows, cwd, env: { ...scene.env, ...env } });
  const waiters = new Set();
  const terminal = {
    child,
    screen,
    raw: '',
    type: (keys) => child.write(keys),
    exited: new Promise((resolve) =>
      child.onExit(({ exitCode }) => screen.write('', () => resolve(exitCode))),
    ),
    text() {
      const buffer = screen.buffer.active;
      return Array.from({ length: buffer.length }, (_, row) => buffer.getLine(row).translateToString(true))
        .join('\n')
        .trimEnd();
    },
    shows: (wanted) =>
      new Promise((resolve, reject) => {
        const timer = setTimeout(
          () => reject(new Error(`The terminal never showed ${wanted}:\n${terminal.text()}`)),
          20_000,
        );
        const check = () => {
          const text = terminal.text();
          const isShown = typeof wanted === 'string' ? text.includes(wanted) : wanted.test(text);
          if (!isShown) return;
          waiters.delete(check);
          clearTimeout(timer);
          resolve();
        };
        waiters.add(check);
        check();
      }),
  };
  child.onData((data) => {
    terminal.raw += data;
    screen.write(data, () => waiters.forEach((check) => check()));
  });
  screen.onData((reply) => child.write(reply));
  let running = true;
  child.onExit(() => {
    running = false;
  });
  scene.onClose(() => {
    if (running) child.kill('SIGKILL');
    return terminal.exited;
  });
  return terminal;
}

export function honkInTerminal(scene, args, options) {
  return openTerminal(scene, [...scene.cli, ...args], options);
}
