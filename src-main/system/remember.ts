/** Caches a result for as long as its key object lives. That pays since a quick scan reuses the objects of unchanged processes. */
export function rememberBy<Subject, Result>(
  keyOf: (subject: Subject) => object,
  compute: (subject: Subject) => Result,
): (subject: Subject) => Result {
  const results = new WeakMap<object, Result>();
  return (subject) => {
    const key = keyOf(subject);
    const known = results.get(key);
    if (known !== undefined) return known;

    const result = compute(subject);
    results.set(key, result);
    return result;
  };
}
