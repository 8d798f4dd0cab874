import { expect, test } from 'vitest';
import { prepareSigning } from './mac-signing.ts';

test('a certificate signs the app, and an empty secret counts as none', () => {
  expect(prepareSigning({ CSC_LINK: 'certificate.p12' })).toEqual({});
  expect(prepareSigning({ CSC_NAME: 'A Team' })).toEqual({});

  const env = { CSC_LINK: '' };
  expect(prepareSigning(env)).toMatchObject({ mac: { identity: '-', notarize: false } });
  expect(env).toStrictEqual({});
});
