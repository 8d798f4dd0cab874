/** A load is followed by a pause this many times as long, so that a slow one cannot keep a core busy. */
const REST_FACTOR = 4;

/** Loads now, and then again and again while the page is visible. Returns the function that stops it. */
export function poll(load: () => Promise<void>, intervalMs: number): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isLoading = false;
  let isStopped = false;

  async function loadAndRest(): Promise<void> {
    clearTimeout(timer);
    if (isLoading || isStopped) return;
    isLoading = true;
    const began = performance.now();
    await load();
    isLoading = false;
    const restMs = Math.max(intervalMs, (performance.now() - began) * REST_FACTOR);
    timer = setTimeout(loadIfVisible, restMs);
  }

  function loadIfVisible(): void {
    if (!document.hidden) void loadAndRest();
  }

  void loadAndRest();
  document.addEventListener('visibilitychange', loadIfVisible);
  return () => {
    isStopped = true;
    clearTimeout(timer);
    document.removeEventListener('visibilitychange', loadIfVisible);
  };
}
