import { expect } from '@playwright/test';

/** The stream counts up to this prime over and over, so that no lost or repeated buffer goes unseen. */
const PERIOD = 251;
const PATTERN = Buffer.from(Array.from({ length: PERIOD * 1024 }, (_, index) => index % PERIOD));
/** Reading slowly keeps the writer in mid-write. */
const READ_EVERY_MS = 10;
const SIGNAL_EVERY_MS = 2;
const REAL_TIME_SIGNAL = 40;
/** Only a failure waits this long. */
export const PATIENCE = { timeout: 30_000, intervals: [20] };

/** Has a leaker write a checked stream and handle signals, until `finish` has shown that it is unharmed. */
export async function putToWork(scene, leaker) {
  await leaker.ask('work');
  const seen = { bytes: 0, signals: 0, damagedAt: null };

  leaker.stdout.on('data', (chunk) => {
    const start = seen.bytes % PERIOD;
    if (!chunk.equals(PATTERN.subarray(start, start + chunk.length))) seen.damagedAt ??= seen.bytes;
    seen.bytes += chunk.length;
    leaker.stdout.pause();
  });
  const reading = setInterval(() => leaker.stdout.resume(), READ_EVERY_MS);

  // Ordinary signals merge while they are pending, so each has to be handled before the next is sent.
  const queues = leaker.language.endsWith('C');
  const signalling = setInterval(() => {
    if (leaker.exitCode !== null || leaker.signalCode) return;
    if (!queues && leaker.signalsHandled < seen.signals) return;
    process.kill(leaker.pid, queues ? REAL_TIME_SIGNAL : 'SIGUSR2');
    seen.signals++;
  }, SIGNAL_EVERY_MS);
  scene.onClose(() => [reading, signalling].forEach(clearInterval));

  return {
    /** It closes its old numbers too. Gives how much was checked. */
    async finish() {
      clearInterval(signalling);
      await leaker.ask('finish');
      const { written } = await leaker.ask('health');
      const goal = Math.max(written, seen.bytes) + PATTERN.length;
      await expect.poll(() => seen.bytes, { ...PATIENCE, message: 'bytes read' }).toBeGreaterThan(goal);
      await expect
        .poll(async () => ({ ...(await leaker.ask('health')), handled: leaker.signalsHandled }), PATIENCE)
        .toMatchObject({ harm: '', signalsOwed: 0, handled: seen.signals });
      expect(seen.damagedAt).toBeNull();
      expect(seen.signals).toBeGreaterThan(0);
      return seen;
    },
  };
}
