import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { settingsSchema } from '../../src-main/contract/settings/settings.ts';
import { partialSchema } from '../../src-main/features/tasks/config.ts';
import { COMMANDS } from '../../src-main/surfaces/cli/catalog/index.ts';
import { buildProgram } from '../../src-main/surfaces/cli/program.ts';
import { blocksOf, pagesIn, proseOf, userPages } from './pages.ts';

const MANUAL = ['README.md', ...pagesIn('docs')];
const EVERY_PAGE = [...MANUAL, 'CHANGELOG.md', ...pagesIn('docs/reference')];
const TARGET = /\]\(([^)\s]+)\)|(?:src|srcset)="([^"]+)"/g;
/** It ends where the shell would go on to something else. */
const HONK_COMMAND = /(?:^|&& |; |-- |\$\()honk ((?:"[^"]*"|[^";#|&)\\\n])+)/gm;
/** A sentence may name a command without all that it takes. */
const INCOMPLETE = ['commander.help', 'commander.missingArgument', 'commander.missingMandatoryOptionValue'];

const read = (file) => readFileSync(file, 'utf8');
const targetsOf = (page) => [...proseOf(page).matchAll(TARGET)].map(([, link, image]) => link ?? image);

/** As GitHub makes them. */
function anchorsOf(page) {
  const headings = proseOf(page).match(/(?<=^#+ ).*/gm);
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

/** The code of the command line's complaint, or null. Nothing is run. */
async function complaintAbout(command) {
  const words = command.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
  const silence = (each) => each.configureOutput({ writeErr() {} }).commands.forEach(silence);
  const program = buildProgram(async () => {});
  silence(program);
  return program.parseAsync(words, { from: 'user' }).then(
    () => null,
    (error) => error.code,
  );
}

const commandsIn = (text) => [...text.matchAll(HONK_COMMAND)].map(([, command]) => command);

test('the manual is at most ten pages and 12,000 words, and the README two screens', () => {
  expect(userPages().length).toBeLessThanOrEqual(10);
  expect(MANUAL.map(read).join('').match(/\S+/g).length).toBeLessThanOrEqual(12_000);
  expect(read('README.md').split('\n').length).toBeLessThanOrEqual(65);
});

test.for(EVERY_PAGE)('every link, anchor and picture of %s is there', (page) => {
  for (const target of targetsOf(page).filter((each) => !each.startsWith('https://'))) {
    const [name, anchor] = target.split('#');
    const file = name ? path.join(path.dirname(page), name) : page;
    expect(existsSync(file), target).toBe(true);
    if (anchor) expect(anchorsOf(file), target).toContain(anchor);
  }
});

test('every page is listed, and every picture is shown in light and in dark', () => {
  expect(targetsOf('README.md')).toEqual(expect.arrayContaining(pagesIn('docs')));
  const listed = ['README.md', ...targetsOf('docs/reference/README.md')];
  expect(listed).toEqual(expect.arrayContaining(readdirSync('docs/reference')));

  const images = MANUAL.flatMap(targetsOf).filter((target) => target.endsWith('.png'));
  const shown = new Set(images.map((target) => path.basename(target)));
  expect(shown).toEqual(new Set(readdirSync('docs/images')));
  expect(shown).toEqual(
    new Set(
      [...shown].flatMap((name) => ['light', 'dark'].map((scheme) => name.replace(/light|dark/, scheme))),
    ),
  );
});

test('every command points to a page that is there', () => {
  expect(COMMANDS.filter(({ manual }) => !existsSync(`docs/${manual}`))).toEqual([]);
});

test('a block of commands that no test runs says why', () => {
  const blocks = ['README.md', ...userPages()].flatMap(blocksOf);
  // e2e/cli/finishing.spec.ts runs the one whole script.
  const unrun = blocks.filter(({ language, body }) => language === 'sh' && !body.startsWith('#!'));
  expect(unrun.length).toBeGreaterThan(0);
  expect(unrun.filter(({ whyNotRun }) => !whyNotRun)).toEqual([]);
});

test('the command line takes every command that a page gives', async () => {
  expect(await complaintAbout('watchdog pty show --no-such-flag')).toBe('commander.unknownOption');
  const scripts = EVERY_PAGE.flatMap(blocksOf).filter(({ language }) => language === 'sh');
  for (const command of scripts.flatMap(({ body }) => commandsIn(body))) {
    expect.soft(await complaintAbout(command), command).toBeNull();
  }

  const spans = EVERY_PAGE.flatMap((page) => proseOf(page).match(/(?<=`)honk [^`…]+(?=`)/g) ?? []);
  for (const command of spans.flatMap(commandsIn)) {
    expect.soft([null, ...INCOMPLETE], command).toContain(await complaintAbout(command));
  }
});

test('every example of settings is valid in the file that its first line names', () => {
  const schemas = { '# config.toml': settingsSchema, '# .agency/config.toml': partialSchema };
  const examples = EVERY_PAGE.flatMap(blocksOf).filter(({ language }) => language === 'toml');
  for (const { body } of examples.filter((each) => !each.body.startsWith('# ~/.codex'))) {
    const [file] = body.split('\n');
    expect(schemas[file].safeParse(parseToml(body)).error, body).toBeUndefined();
  }
});
