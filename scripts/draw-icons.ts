// Draws the PNGs in assets/ from assets/goose.svg. Needs rsvg-convert; the results are committed.
import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import type { Health } from '../src-main/contract/monitor/findings.ts';
import { TRAY_SHEET } from '../src-main/surfaces/app/tray-sheet.ts';

const paths = readFileSync('assets/goose.svg', 'utf8')
  .match(/<path .*\/>/g)
  ?.join('');
const TILE: Record<Health, string> = {
  ok: '#3d4654',
  attention: '#c77700',
  critical: '#d92d20',
  unknown: '#8a8f98',
};
const BADGE: Record<Health, string> = {
  ok: '',
  attention: '<circle cx="26" cy="32" r="4"/>',
  critical: '<rect x="24" y="22" width="4.5" height="10" rx="2"/><circle cx="26.2" cy="36.5" r="2.4"/>',
  unknown: '<rect x="22" y="31" width="8" height="3.5" rx="1.5"/>',
};

function goose(transform: string, head: string, beak: string): string {
  return `<g transform="${transform}"><use href="#head" fill="${head}"/><use href="#beak" fill="${beak}"/></g>`;
}

/** A goose, a badge for the health, and a gauge of the pool. */
function glyph(health: Health, level: number, ink: string): string {
  const height = (level / (TRAY_SHEET.levels - 1)) * 32;
  return `<g fill="${ink}">${goose('translate(1 5) scale(.34)', ink, ink)}${BADGE[health]}
    <rect x="33" y="7" width="6" height="32" rx="2" opacity=".35"/>
    <rect x="33" y="${39 - height}" width="6" height="${height}" rx="2"/></g>`;
}

async function draw(file: string, width: number, height: number, body: string): Promise<void> {
  const input = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"><defs>${paths}</defs>${body}</svg>`;
  await execa('rsvg-convert', ['-o', `assets/${file}`], { input });
}

async function drawSheet(file: string, sprite: (health: Health, level: number) => string): Promise<void> {
  const { cell, levels, rows } = TRAY_SHEET;
  const cells = rows.flatMap((health, row) =>
    Array.from(
      { length: levels },
      (_, level) => `<g transform="translate(${level * cell} ${row * cell})">${sprite(health, level)}</g>`,
    ),
  );
  await draw(file, cell * levels, cell * rows.length, cells.join(''));
}

await drawSheet('tray-mono.png', (health, level) => glyph(health, level, '#000'));
// Linux panels may be light or dark, so the glyph brings its own background.
await drawSheet(
  'tray-colour.png',
  (health, level) =>
    `<rect width="44" height="44" rx="9" fill="${TILE[health]}"/>${glyph(health, level, '#fff')}`,
);

const icon = `<rect x="48" y="48" width="416" height="416" rx="94" fill="#273043"/>${goose('translate(92 124) scale(3.4)', '#fff', '#ff9f1c')}
   <path d="M312 338l34 28l-34 28M362 398h44" fill="none" stroke="#6db3ff" stroke-width="16" stroke-linecap="round" stroke-linejoin="round"/>`;
await draw('icon.png', 512, 512, icon);
// A notification copies its image's pixels on the main thread, so it gets a small one.
await draw('notification.png', 64, 64, `<g transform="scale(.125)">${icon}</g>`);
