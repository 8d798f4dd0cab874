export function plural(count: number, noun: string): string {
  const suffix = noun.endsWith('s') ? 'es' : 's';
  return `${count} ${noun}${count === 1 ? '' : suffix}`;
}

export function describeDuration(seconds: number): string {
  if (seconds < 90) return plural(Math.max(0, Math.round(seconds)), 'second');
  if (seconds < 90 * 60) return plural(Math.round(seconds / 60), 'minute');
  if (seconds < 48 * 3600) return plural(Math.round(seconds / 3600), 'hour');
  return plural(Math.round(seconds / 86_400), 'day');
}
