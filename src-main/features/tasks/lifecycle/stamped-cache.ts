/** Far more tasks than anyone keeps, so it only bounds a process that runs for months. */
const MAX_ENTRIES = 5000;

/** Values by file, each good for as long as its stamp stays the same. The app lists every task every few seconds. */
export class StampedCache<Value> extends Map<string, { stamp: string; value: Value }> {
  obtain(file: string, stamp: string, compute: () => Value): Value {
    const known = this.get(file);
    if (known?.stamp === stamp) return known.value;
    const value = compute();
    if (this.size >= MAX_ENTRIES) this.clear();
    this.set(file, { stamp, value });
    return value;
  }
}
