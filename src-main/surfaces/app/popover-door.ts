import type { Destination } from '../../contract/app/ipc.ts';
import {
  popoverRequestSchemas,
  type LastHour,
  type PopoverRequest,
  type PopoverRequestName,
  type PopoverResponses,
} from '../../contract/app/popover.ts';
import { RANGES, runsOf, totalOf, type Chart } from '../../contract/monitor/history.ts';
import { EVERYTHING, type Snapshot } from '../../contract/monitor/snapshot.ts';
import { parseRequest } from '../../core/operations/parse-request.ts';
import { destinationOfGroup } from './destinations.ts';
import { glanceOf } from './glance.ts';
import type { Door } from './ipc.ts';
import type { Popover } from './popover.ts';

type Handlers = {
  [Name in PopoverRequestName]: (
    argument: PopoverRequest<Name>,
  ) => PopoverResponses[Name] | Promise<PopoverResponses[Name]>;
};

interface Sources {
  snapshot(): Snapshot;
  perform(name: string, argument?: unknown): Promise<unknown>;
  openDashboard(destination: Destination): void;
}

/** The popover gets these requests, and no operation by its own name. */
export function popoverDoor(popover: Popover, { snapshot, perform, openDashboard }: Sources): Door {
  const handlers: Handlers = {
    glance: () => glanceOf(snapshot()),
    lastHour: async () => lastHourOf((await perform('chart', RANGES['1 hour'])) as Chart),
    async pause(snoozed) {
      await perform('snooze', { key: EVERYTHING, snoozed });
    },
    fit: (height) => popover.fit(height),
    openDashboard({ view, finding, task }) {
      popover.close();
      openDashboard(finding === undefined ? { view, task } : destinationOfGroup(finding, snapshot()));
    },
  };
  return {
    admits: (event) => popover.isSender(event),
    answer(name, argument) {
      if (!isPopoverRequest(name)) throw new Error('The popover may not make that request.');
      return handlers[name](parseRequest(popoverRequestSchemas[name], argument) as never);
    },
  };
}

function isPopoverRequest(name: string): name is PopoverRequestName {
  return Object.hasOwn(popoverRequestSchemas, name);
}

function lastHourOf({ samples, gaps }: Chart): LastHour {
  const points = samples.map((sample) => ({ time: sample.time, total: totalOf(sample) }));
  const end = Date.now();
  return { start: end - RANGES['1 hour'], end, runs: runsOf(points, gaps) };
}
