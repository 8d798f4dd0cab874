import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'vite';
import { licenceNotices } from '../../scripts/lib/licences.ts';
import { ROOT } from '../support/scene.ts';
import { expect, test } from '../support/test.ts';

/** The words by which the MIT, ISC, BSD, Apache and Blue Oak licences are known. */
const GRANT =
  /Permission is hereby granted|Permission to use, copy|Redistribution and use|Apache License|Blue Oak Model License/;

function noticesIn(text) {
  const sections = text.split(/^## (?=\S+ - \d)/m).slice(1);
  return sections.map((section) => ({ name: section.split(' ')[0], text: section.replace(/\s+/g, ' ') }));
}

const readNotices = (file) => noticesIn(readFileSync(`${ROOT}/dist/${file}`, 'utf8'));

/** Bundles a program that uses one package, `toy`, and leaves another unused. */
async function bundleToy({ home }, manifest, files = {}) {
  for (const name of ['toy', 'unused']) {
    mkdirSync(`${home}/node_modules/${name}`, { recursive: true });
    const all = {
      'package.json': JSON.stringify({ name, version: '1.0.0', ...manifest }),
      'index.js': 'console.log(1);',
      ...files,
    };
    for (const [file, text] of Object.entries(all)) {
      writeFileSync(`${home}/node_modules/${name}/${file}`, text);
    }
  }
  writeFileSync(`${home}/main.js`, "import 'toy';");
  await build({
    configFile: false,
    logLevel: 'silent',
    root: home,
    plugins: [licenceNotices('notices.md')],
    build: { rolldownOptions: { input: `${home}/main.js` } },
  });
  return noticesIn(readFileSync(`${home}/dist/notices.md`, 'utf8'));
}

test('every bundle and page has notices, and each of those the text of a licence', () => {
  // The other files there are pieces of `honk-cli`, and are in its notices.
  const scripts = readdirSync(`${ROOT}/dist/node`).filter((file) => /^(honk|monitor-worker)/.test(file));
  const files = [
    ...scripts.map((file) => `node/third-party-licenses/${file.replace(/\.m?js$/, '.md')}`),
    ...['preload', 'renderer', 'popover'].map((folder) => `${folder}/third-party-licenses.md`),
  ];
  const notices = files.flatMap(readNotices);
  expect(notices.filter(({ text }) => !GRANT.test(text)).map(({ name }) => name)).toEqual([]);
  expect(notices.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['commander', 'x11', 'ink', 'recharts', '@tanstack/query-core', 'preact']),
  );
});

test('yoga-layout, which ships no licence file, has its own copyright line and the terms', () => {
  const yoga = readNotices('node/third-party-licenses/honk-whole.md').find(
    ({ name }) => name === 'yoga-layout',
  );
  expect(yoga.text).toMatch(/Copyright \(c\) Meta Platforms.* Permission is hereby granted/);
});

test('the notices are of what is bundled, and not of all that is installed', async ({ scene }) => {
  const notices = await bundleToy(scene, { license: 'Apache-2.0' }, { LICENSE: 'Terms.', NOTICE: 'Credit.' });
  expect(notices).toEqual([{ name: 'toy', text: expect.stringContaining('Terms. Credit.') }]);
});

test('an MIT package without a licence file is credited as its README says', async ({ scene }) => {
  const [toy] = await bundleToy(scene, { license: 'MIT' }, { 'README.md': 'Copyright (c) 2013 A Toymaker' });
  expect(toy.text).toContain('Copyright (c) 2013 A Toymaker Permission is hereby granted');
});

test('a package whose licence cannot be found fails the build', async ({ scene }) => {
  await expect(bundleToy(scene, { license: 'BSD-3-Clause', author: 'A Toymaker' })).rejects.toThrow(
    'toy 1.0.0 is bundled, but has no licence file',
  );
});
