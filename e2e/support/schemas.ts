import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import addFormats from 'ajv-formats';
import Ajv from 'ajv/dist/2020.js';
import { ROOT } from './scene.ts';

export const CURRENT = `${ROOT}/schemas`;
/** As they were released. Never edit one: users' programs were written against it. */
export const RELEASED = `${ROOT}/e2e/fixtures/released-schemas`;

const ajv = addFormats(new Ajv());

export function readSchema(folder, file) {
  return JSON.parse(readFileSync(`${folder}/${file}`, 'utf8'));
}

/** Checks against today's file and the released one, with a validator that shares no code with Honk. */
export function expectToMatchSchema(file, value, folders = [CURRENT, RELEASED]) {
  for (const folder of folders) {
    ajv.validate(readSchema(folder, file), value);
    expect(ajv.errors ?? [], `against ${folder}/${file}`).toEqual([]);
  }
  // The schemas are open, so an optional field under a new name would pass both.
  const undeclared = undeclaredFields([readSchema(CURRENT, file)], value);
  // `scene.pty` adds the exit code to an envelope.
  expect(
    undeclared.filter((field) => field !== '.exitCode'),
    `fields that ${file} lacks`,
  ).toEqual([]);
}

/** Every field of a schema, as a path such as `.killed[].signal`. One counts if any shape of a union has it. */
export function fieldsOf(schema, path = '') {
  return shapesOf(schema).flatMap(({ properties = {}, items, additionalProperties }) => [
    ...Object.entries(properties).flatMap(([name, each]) => [
      `${path}.${name}`,
      ...fieldsOf(each, `${path}.${name}`),
    ]),
    ...(items ? fieldsOf(items, `${path}[]`) : []),
    ...(additionalProperties ? fieldsOf(additionalProperties, `${path}.*`) : []),
  ]);
}

function undeclaredFields(schemas, value, path = '') {
  const shapes = schemas.flatMap(shapesOf);
  const isAnything = shapes.some((shape) => Object.keys(shape).length === 0);
  if (isAnything || typeof value !== 'object' || value === null) return [];
  if (Array.isArray(value)) {
    const items = shapes.flatMap((shape) => shape.items ?? []);
    return value.flatMap((each) => undeclaredFields(items, each, `${path}[]`));
  }
  return Object.entries(value).flatMap(([name, each]) => {
    const declared = shapes.flatMap((shape) => shape.properties?.[name] ?? shape.additionalProperties ?? []);
    return declared.length > 0 ? undeclaredFields(declared, each, `${path}.${name}`) : `${path}.${name}`;
  });
}

function shapesOf(schema) {
  const { anyOf = [], oneOf = [], allOf = [] } = schema;
  return [schema, ...[...anyOf, ...oneOf, ...allOf].flatMap(shapesOf)];
}
