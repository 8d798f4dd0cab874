import { accessSync, constants } from 'node:fs';
import { describePool, poolPercent } from '../../contract/leaks/wording.ts';
import { errorMessage } from '../../contract/text/display-text.ts';
import { plural } from '../../contract/text/quantities.ts';
import { scanApps } from '../../hung/follow.ts';
import { howToRaiseLimit } from '../../leaks/advice.ts';
import { createScanner } from '../../leaks/scanner.ts';
import { findMonitors } from '../../monitor/control.ts';
import { describeUsage } from '../../monitor/usage.ts';
import { disagreements } from '../../processes/probes/disagreements.ts';
import { loadSettings } from '../../settings/load.ts';
import { createStateFolder, settingsFile, stateFolder } from '../../settings/paths.ts';
import { EXIT, type CommandResult } from '../command-result.ts';
import { DETAIL } from '../render/indents.ts';

/** Enough for a bug report. */
const MAX_DIFFERENCES = 10;

interface Check {
  status: 'ok' | 'warning' | 'failed';
  detail: string;
  remedy?: string;
}

const CHECKS: Record<string, () => Promise<Check>> = {
  async settings() {
    const { problem } = loadSettings();
    return problem
      ? { status: 'failed', detail: problem, remedy: 'Fix the file. Until then nothing is ended.' }
      : { status: 'ok', detail: settingsFile() };
  },
  async state() {
    createStateFolder();
    accessSync(stateFolder(), constants.W_OK);
    return { status: 'ok', detail: stateFolder() };
  },
  async pool() {
    const assessment = await (await createScanner()).scan();
    const { pool, unattributed_ptys: hidden } = describeUsage(assessment);
    const isFilling = poolPercent(pool) > assessment.policy.settings.alerts.pool_warning_percent;
    const detail = `${describePool(pool)}, ${pool.max - pool.used} free${hidden ? `, ${hidden} held by processes that Honk may not read` : ''}`;
    return { status: isFilling ? 'warning' : 'ok', detail, remedy: howToRaiseLimit(pool) };
  },
  async hung() {
    const { coverage, coverage_detail: detail } = await scanApps();
    return { status: coverage === 'full' ? 'ok' : 'warning', detail };
  },
  ...(process.platform === 'darwin' && { probes: compareProbes }),
  async monitor() {
    const { inCharge } = await findMonitors();
    if (inCharge) return { status: 'ok', detail: `the ${inCharge} is watching` };
    return {
      status: 'warning',
      detail: 'nothing is watching',
      remedy: 'Open the app, or run: honk watchdog pty daemon --start',
    };
  },
};

async function compareProbes(): Promise<Check> {
  const probe = new (await import('../../processes/probes/helper.ts')).DarwinProbe();
  const compare = async (): Promise<string[]> =>
    disagreements(await probe.observeWithHelper(), await probe.observeWithLsof());
  try {
    // The machine changes between two scans, so only a difference that repeats counts.
    const first = await compare();
    const lasting = first.length > 0 ? (await compare()).filter((each) => first.includes(each)) : [];
    if (lasting.length === 0) return { status: 'ok', detail: 'the helper and lsof agree' };
    return {
      status: 'warning',
      detail: `the helper and lsof disagree on ${lasting.slice(0, MAX_DIFFERENCES).join('; ')}`,
      remedy: 'Please report this, and leave auto-kill off.',
    };
  } catch (error) {
    return { status: 'warning', detail: `only one of the helper and lsof works: ${errorMessage(error)}` };
  }
}

export async function run(): Promise<CommandResult> {
  const checks = await Promise.all(
    Object.entries(CHECKS).map(async ([name, check]) => ({
      name,
      ...(await check().catch((error: unknown): Check => ({
        status: 'failed',
        detail: errorMessage(error),
      }))),
    })),
  );
  const failures = checks.filter(({ status }) => status === 'failed').length;
  const summary = failures ? `${plural(failures, 'check')} failed` : 'Honk can work here';
  return {
    code: failures ? 'prerequisite_failed' : 'ok',
    summary,
    exitCode: failures ? EXIT.prerequisite : EXIT.ok,
    facts: { checks },
    render(page) {
      const { style } = page;
      const marks = { ok: style.green('✓'), warning: style.yellow('!'), failed: style.red('✗') };
      page.text(style.bold(`${summary}.`));
      for (const { name, status, detail, remedy: advice } of checks) {
        page.bullet(marks[status], `${style.bold(name)}: ${detail}`);
        if (advice) page.text(style.dim(advice), DETAIL);
      }
    },
  };
}
