import { Box, render, Text, useApp } from 'ink';
import { useEffect, useState, useSyncExternalStore, type ReactElement } from 'react';
import { processKey } from '../../../contract/processes/process.ts';
import { choicesForProcess, primaryChoice } from '../../../contract/remedies/choices.ts';
import { endRequest } from '../../../contract/remedies/requests.ts';
import type { Cache } from '../../../contract/terminals/cache.ts';
import { byFamily } from '../../../contract/terminals/families.ts';
import { headline } from '../../../contract/terminals/headline.ts';
import type { ProcessReport } from '../../../contract/terminals/usage.ts';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { describeAge } from '../../../contract/text/quantities.ts';
import { SECOND_MS } from '../../../contract/units.ts';
import { Chart } from './chart.tsx';
import { Cards, detailLines, Modal, Table } from './panels.tsx';
import { askAbout, readCommand, type Prompt } from './prompts.ts';
import { takeReading, type Reading } from './reading.ts';
import { useKeys } from './use-keys.ts';

/** The monitor scans less often than this, unless the pool is moving. */
const REFRESH_MS = 5000;
const KEYS = '[q] Quit  [k] End  [r] Refresh  [Enter] Details';
/** The title, headline, cards, chart title, table heading and keys. */
const FIXED_ROWS = 8;
/** For a terminal that does not know its size. */
const USUAL_SIZE = { columns: 80, rows: 24 };
/** The table matters more, so the chart gets a third of the room, within these heights. */
const CHART = { share: 3, minRows: 2, maxRows: 8 };

interface Options {
  live: boolean;
  minutes: number;
}

export async function showObserver(options: Options): Promise<void> {
  const first = await takeReading(options.minutes);
  // Ink does this only after its first frame, and a quick Enter would be lost.
  process.stdin.setRawMode(true);
  process.stdout.write('\x1b[?1049h\x1b[H');
  process.once('exit', () => process.stdout.write('\x1b[?1049l'));
  await render(<Observer {...options} first={first} />).waitUntilExit();
}

function Observer({ live, minutes, first }: Options & { first: Reading }): ReactElement {
  const { exit } = useApp();
  const columns = useSyncExternalStore(onResize, () => process.stdout.columns || USUAL_SIZE.columns);
  const rows = useSyncExternalStore(onResize, () => process.stdout.rows || USUAL_SIZE.rows);
  const [reading, setReading] = useState(first);
  // By identity, so that a refresh that reorders the rows cannot move the selection to another process.
  const [selectedKey, setSelectedKey] = useState(first.cache?.processes.map(processKey)[0]);
  const [prompt, setPrompt] = useState<Prompt | 'busy' | null>(null);
  const { cache, warnings } = reading;
  const processes = byFamily(cache?.processes ?? []);
  const position = Math.max(
    0,
    processes.findIndex((each) => processKey(each) === selectedKey),
  );
  const selected = processes[position];
  const choices = cache && selected ? choicesForProcess(cache, selected) : [];
  // Ending has a key of its own.
  const primary = primaryChoice(choices.filter(({ request }) => request.remedy !== 'end'));

  useEffect(() => {
    const timer = live
      ? setInterval(() => void takeReading(minutes).then(setReading), REFRESH_MS)
      : undefined;
    return () => clearInterval(timer);
  }, [live, minutes]);

  useEffect(() => {
    if (prompt === null || prompt === 'busy' || !prompt.followUp) return undefined;
    const timer = setInterval(async () => {
      const later = await prompt.followUp?.();
      if (later) setPrompt((now) => (now === prompt ? later : now));
    }, SECOND_MS);
    return () => clearInterval(timer);
  }, [prompt]);

  async function show(next: Promise<Prompt>): Promise<void> {
    setPrompt('busy');
    setPrompt(
      await next.catch((error: unknown) => ({ title: 'That did not work', lines: [errorMessage(error)] })),
    );
    setReading(await takeReading(minutes, true));
  }

  /** The cache has only a command's outline, so the whole line follows a scan later. */
  async function showDetails(stored: Cache, subject: ProcessReport): Promise<void> {
    const title = `${subject.name} (PID ${subject.pid})`;
    const outlined = { title, lines: detailLines(stored, subject) };
    setPrompt(outlined);
    const command = await readCommand(subject);
    const whole = { title, lines: detailLines(stored, { ...subject, command }) };
    setPrompt((now) => (now === outlined ? whole : now));
  }

  useKeys((input, key) => {
    if (prompt === 'busy') return;
    if (prompt) {
      if (prompt.offer?.key === input) void show(prompt.offer.accept());
      else setPrompt(null);
      return;
    }
    const neighbour = processes[position + Number(key.downArrow) - Number(key.upArrow)];
    if (neighbour) setSelectedKey(processKey(neighbour));
    if (input === 'q') exit();
    if (input === 'r') void takeReading(minutes, true).then(setReading);
    if (input === 'f' && primary) void show(askAbout(primary.request));
    if (input === 'k' && selected) void show(askAbout(endRequest([selected])));
    if (key.return && cache && selected) void showDetails(cache, selected);
  });

  // One row is left free, or Ink clears the whole screen for every frame.
  const room = rows - 1 - FIXED_ROWS - warnings.length - (cache?.advice ? 1 : 0);
  const chartHeight = Math.max(CHART.minRows, Math.min(CHART.maxRows, Math.floor(room / CHART.share)));
  const age = cache && describeAge((reading.time - Date.parse(cache.timestamp)) / SECOND_MS);
  return (
    <Box flexDirection="column" width={columns} height={rows - 1}>
      <Box flexDirection="column" flexShrink={0}>
        <Text wrap="truncate">
          <Text bold>Honk</Text> {reading.monitor ? `● ${reading.monitor}` : '○ no monitor'}
          {cache && <Text dimColor>{`  scanned ${age}, every ${cache.scan_interval} s`}</Text>}
        </Text>
        {warnings.map((warning) => (
          <Text key={warning} color="yellow" wrap="truncate">
            {warning}
          </Text>
        ))}
        {cache && <Text wrap="truncate">{headline(cache, cache.forecast)}.</Text>}
        {cache?.advice && (
          <Text dimColor wrap="truncate">
            {cache.advice}
          </Text>
        )}
      </Box>
      {cache && <Cards cache={cache} />}
      <Box flexDirection="column" flexGrow={1} overflow="hidden">
        {prompt ? (
          <Modal {...(prompt === 'busy' ? { title: 'Working…', lines: [] } : prompt)} />
        ) : (
          cache && (
            <>
              <Chart reading={reading} minutes={minutes} width={columns} height={chartHeight} />
              <Table
                cache={cache}
                processes={processes}
                position={position}
                height={Math.max(1, room - chartHeight)}
              />
            </>
          )
        )}
      </Box>
      <Box flexShrink={0}>
        <Text dimColor wrap="truncate">
          {keysFor(prompt, primary?.label)}
        </Text>
      </Box>
    </Box>
  );
}

function keysFor(prompt: Prompt | 'busy' | null, primaryLabel?: string): string {
  if (prompt === null) return primaryLabel ? `[f] ${primaryLabel}  ${KEYS}` : `${KEYS}  [↑↓] Navigate`;
  if (prompt === 'busy') return ' ';
  return prompt.offer
    ? `[${prompt.offer.key}] ${prompt.offer.label}  [any other key] Cancel`
    : '[any key] Back';
}

function onResize(listener: () => void): () => void {
  process.stdout.on('resize', listener);
  return () => void process.stdout.off('resize', listener);
}
