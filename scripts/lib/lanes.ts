import { AsyncLocalStorage } from 'node:async_hooks';
import { execa } from 'execa';

type Suites = Record<string, () => Promise<unknown>>;

/** The name of the running suite, where another's output comes between its lines. */
const label = new AsyncLocalStorage<string | null>();

/** Runs the lanes side by side, and the suites of each in turn. Returns the names of those that failed. */
export async function runInLanes(suites: Suites, lanes: string[][]): Promise<string[]> {
  const failed: string[] = [];
  const runLane = async (names: string[]): Promise<void> => {
    for (const name of names) {
      console.log(`\n── ${name} ──`);
      try {
        await label.run(lanes.length > 1 ? name : null, () => suites[name]?.());
      } catch (error) {
        const hasSaidWhy = (error as { shortMessage?: string }).shortMessage !== undefined;
        if (!hasSaidWhy) console.error(error);
        failed.push(name);
      }
    }
  };
  await Promise.all(lanes.map(runLane));
  return failed;
}

/** Runs a command of the current suite. */
export async function run(file: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<void> {
  const name = label.getStore();
  if (!name) {
    await execa(file, args, { env, preferLocal: true, stdio: 'inherit' });
    return;
  }
  const command = execa(file, args, { env, preferLocal: true, stdin: 'ignore', all: true, buffer: false });
  for await (const line of command.iterable({ from: 'all' })) console.log(`${name} │ ${line}`);
}
