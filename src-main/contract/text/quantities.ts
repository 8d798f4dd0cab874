import { DAY_SECS, GIB, HOUR_SECS, KIB, MIB, MINUTE_SECS, SECOND_MS } from '../units.ts';

// Each unit is kept past the start of the next, where rounding to "1 hour" would hide too much.
const MAX_SECONDS = 90;
const MAX_MINUTES = 90;
const MAX_HOURS = 48;

/** More would crowd out the rest of a sentence. */
const MAX_PORTS_NAMED = 4;

export function plural(count: number, noun: string): string {
  const suffix = noun.endsWith('s') ? 'es' : 's';
  return `${count} ${noun}${count === 1 ? '' : suffix}`;
}

export function describeDuration(seconds: number): string {
  if (seconds < 1) return 'less than a second';
  if (seconds < MAX_SECONDS) return plural(Math.round(seconds), 'second');
  if (seconds < MAX_MINUTES * MINUTE_SECS) return plural(Math.round(seconds / MINUTE_SECS), 'minute');
  if (seconds < MAX_HOURS * HOUR_SECS) return plural(Math.round(seconds / HOUR_SECS), 'hour');
  return plural(Math.round(seconds / DAY_SECS), 'day');
}

export function describeBytes(bytes: number): string {
  if (bytes < MIB) return `${Math.ceil(bytes / KIB)} kB`;
  return bytes < GIB ? `${Math.round(bytes / MIB)} MB` : `${(bytes / GIB).toFixed(1)} GB`;
}

/** "port 3000", or "ports 3000, 5173". */
export function describePorts(ports: number[]): string {
  const named = ports.slice(0, MAX_PORTS_NAMED).join(', ');
  if (ports.length > MAX_PORTS_NAMED) return `${ports.length} ports (${named}, …)`;
  return `${ports.length === 1 ? 'port' : 'ports'} ${named}`;
}

export function describeAge(seconds: number): string {
  return seconds < 1 ? 'just now' : `${describeDuration(seconds)} ago`;
}

export function describeMilliseconds(ms: number): string {
  return ms < SECOND_MS ? `${Math.max(1, Math.round(ms))} ms` : `${(ms / SECOND_MS).toFixed(1)} s`;
}

/** Local time, as "at 03:12" today and "on Dec 26 at 03:12" on another day. */
export function describeMoment(time: number): string {
  const clock = `at ${describeClock(time)}`;
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  return isToday ? clock : `on ${describeDay(time)} ${clock}`;
}

export function describeClock(time: number): string {
  return new Date(time).toLocaleTimeString([], { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });
}

export function describeDay(time: number): string {
  return new Date(time).toLocaleDateString([], { month: 'short', day: 'numeric' });
}

export function describeDateTime(time: number): string {
  return new Date(time).toLocaleString([], { dateStyle: 'medium', timeStyle: 'medium', hourCycle: 'h23' });
}
