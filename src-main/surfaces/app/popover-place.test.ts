import fc from 'fast-check';
import { expect, test } from 'vitest';
import { placePopover } from './popover-place.ts';

const SIZE = { width: 360, height: 300 };

test('it hangs below a menu bar’s icon, and stands above a taskbar’s', () => {
  const icon = { x: 700, width: 40, height: 24 };
  expect(placePopover({ ...icon, y: 0 }, SIZE, { x: 0, y: 24, width: 1440, height: 876 })).toEqual({
    x: 540,
    y: 30,
    ...SIZE,
  });
  expect(placePopover({ ...icon, y: 876 }, SIZE, { x: 0, y: 0, width: 1440, height: 876 }).y).toBe(570);
});

test('it stays on any screen, wherever the icon is and however much it holds', () => {
  const position = fc.integer({ min: -4000, max: 4000 });
  const rectangle = (min, max) =>
    fc.record({
      x: position,
      y: position,
      width: fc.integer({ min, max }),
      height: fc.integer({ min, max }),
    });
  fc.assert(
    fc.property(
      rectangle(0, 60),
      rectangle(200, 4000),
      fc.integer({ min: 1, max: 9000 }),
      (icon, area, height) => {
        const placed = placePopover(icon, { width: 360, height }, area);
        expect(placed.x).toBeGreaterThan(area.x);
        expect(placed.y).toBeGreaterThan(area.y);
        expect(placed.x + placed.width).toBeLessThan(area.x + area.width);
        expect(placed.y + placed.height).toBeLessThan(area.y + area.height);
      },
    ),
  );
});
