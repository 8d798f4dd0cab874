import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { errorMessage } from '../../../contract/text/display-text.ts';
import { stringifyForStorage } from '../../../contract/text/for-storage.ts';
import { describeDuration, plural } from '../../../contract/text/quantities.ts';
import { createScanner } from '../../../core/processes/scanner.ts';
import { WatchLoop, type WatchEvent } from '../../../features/terminals/automation/watch-loop.ts';
import { appendWhole } from '../../../system/whole-file.ts';
import { EXIT, usageError } from '../command-result.ts';
import { Page, type OutputFlags } from '../render/page.ts';
import { clockTime, interruption } from '../streaming.ts';

interface Flags extends OutputFlags {
  interval: number;
  maxPtys: number;
  eventsJsonl?: string;
  threshold?: number;
}

export async function run(flags: Flags): Promise<number> {
  const interrupted = interruption();
  const record = flags.eventsJsonl ? openEventsFile(flags.eventsJsonl) : null;
  const scanner = await createScanner({ threshold: flags.threshold });
  await scanner.scan(); // What cannot work at all should fail now, with its exit code.

  const page = new Page(process.stdout, flags);
  if (!flags.json) {
    page.text(
      `Scanning every ${flags.interval} s, and ending what is safe to end above ${flags.maxPtys} terminals. Ctrl-C stops.`,
    );
  }
  const watcher = new WatchLoop(scanner, flags, (event) => {
    const timestamp = new Date().toISOString();
    record?.(`${stringifyForStorage({ ...event, timestamp })}\n`);
    if (flags.json) {
      process.stdout.write(`${JSON.stringify({ ...event, timestamp })}\n`);
    } else {
      const time = page.style.dim(`[${clockTime(timestamp)}]`);
      for (const text of describe(event, page)) page.text(`${time} ${text}`);
    }
  });
  void watcher.loop.start();
  await interrupted;
  await watcher.stop();
  return EXIT.ok;
}

function openEventsFile(file: string): (line: string) => void {
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    appendWhole(file, '');
  } catch (error) {
    throw usageError(`--events-jsonl cannot be written: ${errorMessage(error)}`);
  }
  return (line) => {
    try {
      appendWhole(file, line);
    } catch (error) {
      process.stderr.write(`honk: an event is missing from --events-jsonl: ${errorMessage(error)}\n`);
    }
  };
}

function describe(event: WatchEvent, { style }: Page): string[] {
  switch (event.event) {
    case 'scan':
      return [`${plural(event.total_ptys, 'terminal')} taken, by ${plural(event.process_count, 'process')}`];
    case 'threshold_exceeded':
      return [
        style.yellow(`Above ${event.max_ptys}. Honk ends only what is safe to end in two scans in a row.`),
      ];
    case 'cleanup_started':
      return ['Ending what is safe to end…'];
    case 'cleanup_completed':
      return [
        ...event.killed.map(
          (each) => `${each.name} (PID ${each.pid}; ${each.place}), which ${each.reason}, ${each.summary}`,
        ),
        style.bold(
          `Ended ${plural(event.killed_count, 'process')} and freed ${plural(event.freed_ptys, 'terminal')}.`,
        ),
      ];
    case 'scan_failed':
      return [style.red(`The scan failed: ${event.message}`)];
    case 'warning':
      return [style.yellow(event.message)];
    case 'summary': {
      const counts = `${plural(event.total_scans, 'scan')}, ${plural(event.cleanups_triggered, 'clean-up')}, ${plural(event.processes_killed, 'process')} ended`;
      return [style.bold(`Watched for ${describeDuration(event.uptime_secs)}: ${counts}.`)];
    }
  }
}
