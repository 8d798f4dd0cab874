import type { Rectangle, Size } from 'electron';

/** Between the popover and its icon, or the edge of the screen. */
const GAP = 6;

/** Beside the icon, on the side that has more room, and wholly inside the work area. */
export function placePopover(icon: Rectangle, wanted: Size, area: Rectangle): Rectangle {
  const width = Math.min(wanted.width, area.width - 2 * GAP);
  const height = Math.min(Math.ceil(wanted.height), area.height - 2 * GAP);
  const isNearTop = icon.y + icon.height / 2 < area.y + area.height / 2;
  const x = icon.x + (icon.width - width) / 2;
  const y = isNearTop ? icon.y + icon.height + GAP : icon.y - GAP - height;
  return {
    x: clamp(x, area.x + GAP, area.x + area.width - GAP - width),
    y: clamp(y, area.y + GAP, area.y + area.height - GAP - height),
    width,
    height,
  };
}

function clamp(value: number, least: number, most: number): number {
  return Math.round(Math.min(Math.max(value, least), most));
}
