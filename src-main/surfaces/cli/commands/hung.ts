import type { NextStep } from '../../../contract/cli/envelope.ts';
import type { App, HungFacts } from '../../../contract/hung/hung.ts';
import { plural } from '../../../contract/text/quantities.ts';
import type { Scan } from '../../../core/processes/scan.ts';
import { createScanner } from '../../../core/processes/scanner.ts';
import { scanApps } from '../../../features/hung/follow.ts';
import { whyNoQuit } from '../../../features/hung/no-quit.ts';
import { ptyStep, usageError, type CommandResult } from '../command-result.ts';
import { HUNG_EXIT, monitorApps, sample, selection, type HungFlags } from '../hung-monitor.ts';
import type { Page } from '../render/page.ts';

/** Each takes up to four lines, and the table above them has every PID. */
const MAX_ADVISED_APPS = 3;
const CAUSES = { stopped: 'suspended', debugger: 'in a debugger' };

export async function run(flags: HungFlags): Promise<CommandResult | number> {
  if (flags.monitor && flags.list) throw usageError('--list is for a single scan, not for --monitor');
  if (flags.monitor) return monitorApps(flags);

  const { coverage, coverage_detail, apps: all } = await scanApps();
  const selected = all.filter(selection(flags));
  const hung = selected.filter(isHung);
  const scanner = await createScanner();
  const apps = await Promise.all(
    (flags.list ? selected : hung).map(async (app) => ({
      ...app,
      report: flags.sample && isHung(app) ? await sample(scanner, app) : undefined,
    })),
  );
  const facts: HungFacts = { coverage, coverage_detail, apps };
  if (coverage === 'none') {
    return { code: 'no_coverage', summary: coverage_detail, exitCode: HUNG_EXIT.notCovered, facts };
  }

  const summary = summarise(selected);
  const advised = hung.slice(0, MAX_ADVISED_APPS);
  const scan = advised.length > 0 ? await scanner.scan() : null;
  return {
    code: hung.length > 0 ? 'found' : 'ok',
    summary,
    exitCode: hung.length > 0 ? HUNG_EXIT.hung : HUNG_EXIT.none,
    facts,
    next: scan ? advised.flatMap((app) => stepsFor(app, scan)) : [],
    render: (page) => render(page, summary, facts),
  };
}

/** Gentlest first, as in the app. */
function stepsFor(app: App, scan: Scan): NextStep[] {
  const { name, pid, cause } = app;
  const resume = {
    run: ['kill', '-CONT', String(pid)],
    summary: `Resume ${name} (this kill ends nothing)`,
  };
  const quit = ptyStep(`Quit ${name}, which may lose its unsaved work`, 'clean', '--pid', String(pid));
  return [...(cause === 'stopped' ? [resume] : []), ...(whyNoQuit(scan, app) ? [] : [quit])];
}

function isHung({ responding }: App): boolean {
  return responding === false;
}

function summarise(apps: App[]): string {
  const asked = apps.filter(({ responding }) => responding !== null).length;
  if (apps.length === 0) return 'There is no app to check';
  const unknown = asked < apps.length ? `; ${apps.length - asked} cannot be checked` : '';
  const hungCount = apps.filter(isHung).length;
  const verb = hungCount > 1 ? 'are' : 'is';
  return `${hungCount || 'None'} of ${plural(asked, 'app')} checked ${verb} hung${unknown}`;
}

function render(page: Page, summary: string, { coverage, coverage_detail: detail, apps }: HungFacts): void {
  const { style } = page;
  const fullName = ({ name, bundle_id: id }: App): string => (id ? `${name} (${id})` : name);
  const state = (app: App): string => {
    if (isHung(app)) return style.red(app.cause ? `hung (${CAUSES[app.cause]})` : 'hung');
    return app.responding ? 'responding' : style.dim('unknown');
  };
  page.text(style.bold(`${summary}.`));
  if (coverage === 'partial') page.text(style.yellow(detail));
  if (apps.length === 0) return;
  page.table(
    [{ title: 'PID', numeric: true }, { title: 'STATE' }, { title: 'APP' }],
    apps.map((app) => [
      String(app.pid),
      state(app),
      app.title ? `${fullName(app)}: “${app.title}”` : fullName(app),
    ]),
  );
  for (const { name, report } of apps) {
    if (report) page.text(`Diagnosis of ${name}: ${report}`);
  }
}
