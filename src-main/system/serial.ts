/** Runs jobs one after another, in the order in which they were given. */
export function createSerial(): <Result>(job: () => Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  return (job) => {
    // It runs after a failed job too, whose error has gone to that job's own caller.
    const result = last.then(job, job);
    last = result;
    return result;
  };
}

/** Each caller gets a run that began after its call. Those that wait together share one. */
export function shareNextRun<Result>(job: () => Promise<Result>): () => Promise<Result> {
  const inTurn = createSerial();
  let next: Promise<Result> | null = null;
  return () => {
    next ??= inTurn(() => {
      next = null;
      return job();
    });
    return next;
  };
}
