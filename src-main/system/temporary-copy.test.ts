import { expect, test } from 'vitest';
import { describeTemporaryCopy } from './temporary-copy.ts';

const BINARY = 'Honk.app/Contents/MacOS/Honk';

test.each([
  ['/private/var/folders/x/T/AppTranslocation/1F2E/d', false, 'temporary copy'],
  ['/Volumes/Honk 1.0.0', true, 'disk image'],
])('an app in %s will not stay there', (folder, isReadOnly, words) => {
  expect(describeTemporaryCopy(`${folder}/${BINARY}`, () => isReadOnly)).toContain(words);
});

test.each([
  ['/Applications', false],
  ['/Volumes/External/Applications', false],
  ['/nix/store/abc-honk/Applications', true],
])('an app in %s will', (folder, isReadOnly) => {
  expect(describeTemporaryCopy(`${folder}/${BINARY}`, () => isReadOnly)).toBeNull();
});
