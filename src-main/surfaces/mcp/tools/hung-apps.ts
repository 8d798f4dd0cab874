import type { HungFacts } from '../../../contract/hung/hung.ts';
import { plural } from '../../../contract/text/quantities.ts';
import { firstFew, label, type Tool } from '../tool.ts';

const MAX_APPS = 20;
const PASS_DISPLAY =
  'If the user has an X11 desktop, this server was started without DISPLAY. They can run: honk watchdog hung';

export const hungAppsTool: Tool<HungFacts> = {
  name: 'hung_apps',
  title: 'Hung apps',
  description:
    'Lists the desktop apps that have stopped responding. It can take a few seconds, and changes nothing.',
  isReadOnly: true,

  present({ coverage, coverage_detail, apps }) {
    const hung = apps.filter(({ responding }) => responding === false);
    const askedCount = apps.filter(({ responding }) => responding !== null).length;
    const { shown, omitted } = firstFew(hung, MAX_APPS);
    const listed = shown.map(({ pid, name, cause }) => ({ pid, name: label(name), cause }));
    const lacksDisplay = coverage === 'none' && process.platform === 'linux' && !process.env.DISPLAY;
    const count = `Not responding: ${hung.length} of ${plural(askedCount, 'app')} checked.`;
    const summaries = {
      full: count,
      partial: `${count} Some apps cannot be checked; coverage_detail says why.`,
      none: 'Honk cannot tell whether any app is hung; coverage_detail says why.',
    };
    return {
      summary: summaries[coverage],
      next: lacksDisplay ? [PASS_DISPLAY] : [],
      data: { coverage, coverage_detail, hung: listed, hung_omitted: omitted },
    };
  },
};
