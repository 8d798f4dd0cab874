// Plays the rounds of `npm run faults:release`, inside its sandbox, and prints the figures.
import { planRounds, playRound, timeStages } from '../support/release-faults.ts';
import { isSandboxed } from '../support/scene.ts';

/** A round spends most of its time waiting for Honk's second look. */
const AT_ONCE = 2;
/** The first release of each route is slow, while its files are read from disk. */
const TIMING_RUNS = 3;
const LANDINGS = {
  looking: 'Kills before the route’s program started',
  starting: 'Kills while it was starting',
  inside: 'Kills with the debugger attached, or the inspector open',
  over: 'Kills after that',
};

if (!isSandboxed) throw new Error('Run this through: npm run faults:release');
const waiting = planRounds(Number(process.argv[2])).entries();
const spans = await timeStages(TIMING_RUNS);
const played = [];

async function playOn() {
  for (const [index, round] of waiting) {
    const result = await playRound(round, spans).catch((error) => {
      console.error(`\nRound ${index + 1} failed: ${JSON.stringify(round)}\n${error.stack}`);
      return { hasFailed: true };
    });
    played.push({ ...round, ...result });
    process.stderr.write(result.hasFailed ? 'F' : '.');
  }
}

function printRow(name, valueOf) {
  const totals = ['debugger', 'inspector'].map((route) =>
    played.filter((each) => each.route === route).reduce((sum, each) => sum + Number(valueOf(each) ?? 0), 0),
  );
  const cells = [...totals, totals[0] + totals[1]].map((total) => total.toLocaleString('en-US'));
  console.log(`| ${name} | ${cells.join(' | ')} |`);
}

await Promise.all(Array.from({ length: AT_ONCE }, playOn));
console.log('\n\n| | gdb | Inspector | Both |\n| --- | --- | --- | --- |');
printRow('Rounds', () => 1);
printRow('Of those, on a static binary', ({ language }) => language === 'static C');
for (const [stage, name] of Object.entries(LANDINGS)) printRow(name, ({ landed }) => landed === stage);
printRow('SIGTERM to the route’s program too', ({ gotSigterm }) => gotSigterm);
printRow('PTYs freed', ({ freed }) => freed);
printRow('Bytes checked', ({ bytes }) => bytes);
printRow('Signals checked', ({ signals }) => signals);
printRow('Failures', ({ hasFailed }) => hasFailed);
process.exit(played.some(({ hasFailed }) => hasFailed) ? 1 : 0);
