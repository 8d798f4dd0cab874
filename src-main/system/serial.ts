/** Runs jobs one after another, in the order in which they were given. */
export function createSerial(): <Result>(job: () => Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  return (job) => (last = last.then(job, job)) as ReturnType<typeof job>;
}
