import { describeUnmeasured, type Recap } from '../../../contract/monitor/history.ts';
import { plural } from '../../../contract/text/quantities.ts';
import { firstFew, label, type Tool } from '../tool.ts';

const MAX_EVENTS = 15;
const START_A_MONITOR =
  'Honk keeps a history only while its app or its background monitor runs. The user can have that with: honk watchdog pty daemon --install';

export const historyTool: Tool<Recap> = {
  name: 'history',
  title: 'History',
  description:
    'Says what happened lately: the peak of terminals taken and who held it, the peak of memory that agents and leftovers held, then the latest alerts, remedies and hangs. It changes nothing.',
  isReadOnly: true,

  present(recap) {
    const { since, peak, events, warnings } = recap;
    const { shown, omitted } = firstFew(events.toReversed(), MAX_EVENTS);
    const sentences = [
      peak ? `The peak was ${plural(peak.total_ptys, 'terminal')}` : 'Nothing was measured',
      describeUnmeasured(recap),
      `${plural(events.length, 'event')} on record`,
    ];
    return {
      summary: `${sentences.filter(Boolean).join('. ')}.`,
      next: peak || warnings.length > 0 ? [] : [START_A_MONITOR],
      data: {
        since,
        peak: peak && { ...peak, name: peak.name && label(peak.name) },
        memory_peak: recap.memory_peak,
        events: shown.map((event) => ({ ...event, title: label(event.title) })),
        events_omitted: omitted,
        warnings,
      },
    };
  },
};
