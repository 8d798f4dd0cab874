import { processKey } from '../contract/processes/process.ts';
import { refOf } from '../core/processes/observation.ts';
import { endProcess, politeSignalFor } from '../core/remedies/end-process.ts';

const wake = {
  kind: 'wake',
  verb: { present: 'Wake', past: 'Woke', endsProcesses: true },
  harm: 'ends',
  refusals: { awake: ({ name }) => `it is ${name}, and not asleep` },
  consider(scan, subjects) {
    const asleep = subjects.filter((each) => scan.label(each).name === 'sleep');
    const awake = subjects.filter((each) => !asleep.includes(each));
    return {
      steps: new Map(asleep.map((each) => [each, { reason: 'overslept', signal: politeSignalFor(each) }])),
      refusals: new Map(awake.map((each) => [each, { kind: 'awake', facts: scan.label(each) }])),
    };
  },
  act: endProcess,
};

function findingOf(sleeper) {
  const key = `sleeper:${processKey(sleeper)}`;
  const request = { remedy: wake.kind, mode: 'named', targets: [sleeper] };
  return {
    key,
    title: `PID ${sleeper.pid} has overslept`,
    subject: { name: 'sleep' },
    choices: [{ label: 'Wake…', request, obstacle: null, isGrave: true }],
    details: { view: 'overview' },
    snoozeKey: key,
    alertKeys: [key],
  };
}

/** A whole feature, and the smallest example of one: it finds each `sleep` that works in a folder, and ends it. */
export function sleepersIn(folder) {
  return {
    id: 'sleepers',
    events: { overslept: ({ title }) => ({ title, body: 'It can be woken.', ending: 'A sleeper is gone' }) },
    remedies: [wake],
    watch() {
      let findings = [];
      return {
        review({ tree, label }) {
          const sleepers = tree.all.filter((each) => each.folder === folder && label(each).name === 'sleep');
          findings = sleepers.map(refOf).map(findingOf);
        },
        section() {
          const health = findings.length > 0 ? 'attention' : 'ok';
          return { title: 'Sleepers', view: 'overview', noun: 'sleeper', findings, health };
        },
        conditions: () =>
          findings.map((each) => ({ key: each.key, event: { kind: 'overslept', facts: each } })),
      };
    },
  };
}
