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
