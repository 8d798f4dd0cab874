/**
 * The second half of a double-click would land on whichever button has come under the pointer since the first:
 * that of the next row, or of the next question.
 */
export function ignoreRepeatedClicks(): void {
  const ignore = (event: MouseEvent): void => {
    const isOnButton = event.target instanceof Element && event.target.closest('button') !== null;
    if (event.detail <= 1 || !isOnButton) return;
    event.preventDefault();
    event.stopPropagation();
  };
  window.addEventListener('click', ignore, { capture: true });
}
