// Plays the rounds of `npm run faults:tasks`, inside its sandbox, and prints the figures.
import { isSandboxed } from '../support/scene.ts';
import { OPERATIONS, planRounds, playRound, timeOperations } from '../support/task-faults.ts';

if (!isSandboxed) throw new Error('Run this through: npm run faults:tasks');
const wanted = Number(process.argv[2]);
const spans = await timeOperations();
const played = [];

// A kill that comes after the command has ended proves nothing, so more rounds are planned than will be needed.
for (const round of planRounds(wanted * 3)) {
  if (played.filter(({ landed, hasFailed }) => landed || hasFailed).length >= wanted) break;
  const result = await playRound(round, spans).catch((error) => {
    console.error(`\nRound ${played.length + 1} failed: ${JSON.stringify(round)}\n${error.stack}`);
    return { hasFailed: true };
  });
  played.push({ ...round, ...result });
  process.stderr.write(result.hasFailed ? 'F' : '.');
}

function printRow(name, counts) {
  const cells = OPERATIONS.map(
    (operation) => played.filter((each) => each.operation === operation && counts(each)).length,
  );
  console.log(`| ${name} | ${cells.join(' | ')} | ${played.filter(counts).length} |`);
}

console.log(`\n\n| | ${OPERATIONS.join(' | ')} | All |\n|${' --- |'.repeat(OPERATIONS.length + 2)}`);
for (const victim of new Set(played.map((round) => round.victim))) {
  printRow(`Kills of ${victim}`, (round) => round.landed && round.victim === victim);
}
printRow('The next command named a lock file to delete', ({ neededAdvice }) => neededAdvice);
printRow('Failures', ({ hasFailed }) => hasFailed);
process.exit(played.some(({ hasFailed }) => hasFailed) ? 1 : 0);
