/** How many rows each key moves through a list. A page is about what the usual window shows. */
export const LIST_STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 15,
  PageUp: -15,
  End: Infinity,
  Home: -Infinity,
};
