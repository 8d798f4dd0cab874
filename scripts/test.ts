// usage: npm test [-- SUITE [ARGUMENTS FOR ITS RUNNER]]
//        npm run test:quick
import { buildEverything } from './lib/build.ts';
import { debuggerObstacle, DEBUGGERS } from './lib/debuggers.ts';
import { ensureElectron } from './lib/electron-runtime.ts';
import { repeatEnding, run, runInLanes, type Transcript } from './lib/lanes.ts';
import {
  buildAndTestHelper,
  compileAgainstMacHeaders,
  fetchSwift,
  nativeObstacle,
} from './lib/native-suite.ts';
import { findPrometheus } from './lib/prometheus.ts';
import { findProgram, type RealProgram } from './lib/real-programs.ts';
import { asWholeMachine, sandboxed, sandboxObstacle } from './lib/sandbox.ts';
import { installDebianPackages, missingPrograms, TEST_TOOLS } from './lib/system-packages.ts';
import { withTrialInstalls } from './lib/trial-installs.ts';

const isQuick = process.argv[2] === '--quick';
const [only, ...runnerArguments] = isQuick ? [] : process.argv.slice(2);
const isLinux = process.platform === 'linux';
const notRun: string[] = [];

await installDebianPackages(TEST_TOOLS);
const obstacle = isLinux ? await sandboxObstacle() : null;
if (obstacle) notRun.push(`Tests that need a private PTY pool. No sandbox could be made: ${obstacle}`);

/** Without a sandbox, each test confines Honk to its own processes through HONK_SCOPE. */
async function runTests(
  command: string[],
  env: NodeJS.ProcessEnv = {},
  confine: typeof asWholeMachine = sandboxed,
): Promise<void> {
  const whole = [...command, ...runnerArguments];
  const [file, args] = isLinux && !obstacle ? confine(whole) : ['env', whole];
  // Playwright's own choice is named after the user, and in the sandbox every user has the same id.
  await run(file, args, { ...env, PWTEST_CACHE_DIR: `${process.cwd()}/node_modules/.cache/playwright` });
}

/** The tests skip themselves for the same reasons. */
function withDebuggers(
  project: string,
  needed: readonly (typeof DEBUGGERS)[number][],
  env?: NodeJS.ProcessEnv,
): Promise<void> {
  for (const name of isLinux ? needed : []) {
    const reason = debuggerObstacle(name);
    if (reason) notRun.push(`The ${project} tests of a release through ${name}. ${reason}`);
  }
  return runTests(['playwright', 'test', `--project=${project}`], env);
}

/** The tests skip themselves without these. */
function noteMissing(project: string, needed: RealProgram[]): void {
  for (const name of isLinux ? needed : []) {
    if (!findProgram(name)) notRun.push(`The ${project} tests of leftovers that need ${name}. Install it.`);
  }
}

async function prometheusForTests(): Promise<NodeJS.ProcessEnv> {
  try {
    return { HONK_TEST_PROMETHEUS: await findPrometheus() };
  } catch (error) {
    notRun.push(`The test with a real Prometheus. ${(error as Error).message}`);
    return {};
  }
}

async function onDesktop(suite: (env: NodeJS.ProcessEnv) => Promise<void>): Promise<void> {
  const missing = isLinux
    ? await missingPrograms(['Xvfb', 'openbox', 'dunst', 'trayer', 'xdotool', 'dbus-daemon', 'zenity'])
    : [];
  if (missing.length > 0) notRun.push(`Tests of the app. Install ${missing.join(', ')}.`);
  else await suite({ HONK_TEST_ELECTRON: (await ensureElectron()).executable });
}

const suites: Record<string, () => Promise<unknown>> = {
  check: () => run('npm', ['run', '--silent', 'check']),
  unit: () =>
    runTests([
      'vitest',
      'run',
      ...(runnerArguments.length === 0 && !obstacle && isLinux ? ['--coverage'] : []),
    ]),
  async cli() {
    noteMissing('cli', ['chromium', 'chromium-headless-shell', 'ss', 'ssh-agent', 'tmux']);
    return withDebuggers('cli', DEBUGGERS, await prometheusForTests());
  },
  async manual() {
    // The manual shows what Linux prints, so elsewhere there is nothing to compare.
    if (isLinux) {
      await onDesktop(() => runTests(['playwright', 'test', '--project=manual'], {}, asWholeMachine));
    }
  },
  faults: () => withDebuggers('faults', ['gdb']),
  async native() {
    const missing = await nativeObstacle(only === 'native');
    if (missing) return notRun.push(`The Swift helper's tests. ${missing}`);
    await compileAgainstMacHeaders();
    return runTests(['playwright', 'test', '--project=native'], {
      HONK_TEST_HELPER: await buildAndTestHelper(notRun),
    });
  },
  app() {
    noteMissing('app', ['chromium', 'chromium-headless-shell', 'ss']);
    return onDesktop((env) => runTests(['playwright', 'test', '--project=app'], env));
  },
  packages: () =>
    onDesktop(() =>
      withTrialInstalls(notRun, (folder) =>
        runTests(['playwright', 'test', '--project=packages'], { HONK_TEST_INSTALLS: folder }),
      ),
    ),
};

/** These spend their time waiting for real time limits. */
const SLOW_UNIT_TESTS = '**/{procfs-churn,helper,lsof,webhook,unattended}.test.ts';

/** About a minute's worth, for use between commits: the checks, the unit tests, and the CLI's main job. */
const quickSuites: typeof suites = {
  check: () => run('npm', ['run', '--silent', 'check']),
  unit: () => runTests(['vitest', 'run', '--exclude', SLOW_UNIT_TESTS]),
  cli: () => runTests(['playwright', 'test', '--project=cli', 'show.spec']),
};

/** The tests spend half their time waiting, so two lanes of about equal length run side by side. */
const LANES = [
  ['check', 'unit', 'app'],
  ['cli', 'manual', 'faults', 'native'],
];

/** Returns those that failed. */
async function runChosenSuites(): Promise<Transcript[]> {
  if (only) return runInLanes(suites, [[only]]);
  if (isQuick) return runInLanes(quickSuites, [Object.keys(quickSuites)]);
  // Without a sandbox for each, they would count each other's PTYs.
  const lanes = isLinux && !obstacle ? LANES : [LANES.flat()];
  const failedInLanes = await runInLanes(suites, lanes);
  // Last and alone, since packing builds `dist` again.
  return [...failedInLanes, ...(await runInLanes(suites, [['packages']]))];
}

if (only && !suites[only]) {
  console.error(`There is no suite "${only}". Choose from: ${Object.keys(suites).join(', ')}.`);
  process.exit(2);
}
const willRunNative = !only && !isQuick && !(await nativeObstacle(false));
// The first fetch takes minutes, which the earlier suites can use. If it fails, so does the native suite.
if (willRunNative) fetchSwift().catch((error: Error) => console.error(error.message));
await buildEverything();
const failed = await runChosenSuites();

for (const transcript of failed) repeatEnding(transcript);
for (const reason of notRun) console.error(`\n!!! NOT RUN: ${reason}`);
if (failed.length > 0) console.error(`\nFAILED: ${failed.map(({ suite }) => suite).join(', ')}`);
const isIncompleteInCi = notRun.length > 0 && Boolean(process.env.CI);
// Setting `exitCode` is not enough: electron-builder hooks `beforeExit`, and exits with 0 from there.
process.exit(failed.length > 0 || isIncompleteInCi ? 1 : 0);
