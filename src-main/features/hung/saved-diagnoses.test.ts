import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { liveTest as test } from '../../testing/live.ts';
import { diagnosisFile, listDiagnoses, readDiagnosis } from './saved-diagnoses.ts';

test('a diagnosis is found by its episode, whatever the app is called, and is read as text', async ({
  scene,
}) => {
  expect(listDiagnoses()).toEqual([]);
  mkdirSync(`${scene.state}/reports`, { recursive: true });
  const saved = { pid: 4000, since: 1000, time: 61_234 };
  const file = diagnosisFile({ name: '../7-hung-since-7', ...saved }, new Date(saved.time));
  writeFileSync(file, 'a\tb\n\u001b[2J\u202e');
  writeFileSync(diagnosisFile({ name: 'from the CLI', pid: 4000 }, new Date()), '');
  expect(listDiagnoses()).toEqual([{ ...saved, file }]);
  expect(await readDiagnosis(saved)).toEqual({ file, text: 'a\tb\n\\x1b[2J\\u202e' });

  rmSync(file);
  await expect(readDiagnosis(saved)).rejects.toThrow('no longer in');
});
