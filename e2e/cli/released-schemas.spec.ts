import { readdirSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { CURRENT, fieldsOf, readSchema, RELEASED } from '../support/schemas.ts';

/** The released schemas gave each remedy's targets the optional fields of all. These are the ones that each can print. */
const OWN_TARGET_FIELDS = {
  'pty-clean.v1.json': { list: 'killed', own: ['signal', 'stopped', 'resume', 'gentler'] },
  'pty-release.v1.json': { list: 'released', own: ['release', 'left', 'paused_ms', 'given_up'] },
  'pty-restart.v1.json': { list: 'restarted', own: ['app', 'task'] },
  'pty-close.v1.json': { list: 'servers', own: ['sessions', 'left'] },
};
const TARGET_FIELDS = Object.values(OWN_TARGET_FIELDS).flatMap(({ own }) => own);

function wasNeverPrinted(file, field) {
  const [, list, name] = /^\.(\w+)\[\]\.(\w+)/.exec(field) ?? [];
  const targets = OWN_TARGET_FIELDS[file];
  return list === targets?.list && TARGET_FIELDS.includes(name) && !targets.own.includes(name);
}

for (const file of readdirSync(RELEASED)) {
  test(`${file} still has every field that was released, optional ones too`, () => {
    const current = new Set(fieldsOf(readSchema(CURRENT, file)));
    const released = fieldsOf(readSchema(RELEASED, file));
    expect(released).not.toEqual([]);
    expect(released.filter((field) => !current.has(field) && !wasNeverPrinted(file, field))).toEqual([]);
  });
}
