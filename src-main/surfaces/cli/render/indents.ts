/** A line of a section. */
export const ITEM = 2;
/** A line that belongs to the item above it, level with the text after a bullet. */
export const DETAIL = 4;
