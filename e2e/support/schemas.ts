import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import addFormats from 'ajv-formats';
import Ajv from 'ajv/dist/2020.js';
import { ROOT } from './scene.ts';

const ajv = addFormats(new Ajv());

/** Checks against the published file, with a validator that shares no code with Honk. */
export function expectToMatchSchema(file, value) {
  ajv.validate(JSON.parse(readFileSync(`${ROOT}/schemas/${file}`, 'utf8')), value);
  expect(ajv.errors ?? []).toEqual([]);
}
