import { expect } from '@playwright/test';
import axe from 'axe-core';

/** Checks the screen with axe in light and dark, and leaves a picture of each for people to look at. */
export async function expectAccessible(page, name) {
  await page.evaluate(axe.source);
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: `test-results/screens/${name}-${colorScheme}.png` });
    const { violations } = await page.evaluate(() => window.axe.run());
    const faults = violations.flatMap(({ id, nodes }) =>
      nodes.map(({ target }) => `${name}: ${id} at ${target}`),
    );
    expect.soft(faults).toEqual([]);
  }
}
