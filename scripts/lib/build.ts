import { chmodSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import react from '@vitejs/plugin-react';
import { build, type InlineConfig } from 'vite';
import { licenceNotices } from './licences.ts';
import { buildMacHelper } from './mac-helper.ts';

const NATIVE_MODULES = ['electron', 'node-pty', 'libsql'];
const shared: InlineConfig = { configFile: false, logLevel: 'warn', publicDir: false };

/** The CLI comes in pieces, so that a command loads only its own. */
const CLI_ENTRY = { 'honk-cli': 'src-main/surfaces/cli/start.ts' };
/** Only `observer` needs these, and that runs from `honk-whole`. */
const NOT_IN_PIECES = ['ink', 'react'];
/** An agent waits for each hook, so this holds just that, and loads the CLI for anything else. */
const LAUNCHER_ENTRY = { honk: 'src-main/surfaces/cli/main.ts' };
/** An upgrade may replace Honk's files while these run, so each is one file, and loads no other later. */
const LONG_LIVED_ENTRIES = {
  'honk-whole': 'src-main/surfaces/cli/run.ts',
  'honk-daemon': 'src-main/surfaces/daemon/main.ts',
  'honk-sessions': 'src-main/surfaces/session-host/main.ts',
  'honk-mcp': 'src-main/surfaces/mcp/main.ts',
  'honk-app': 'src-main/surfaces/app/main.ts',
  'monitor-worker': 'src-main/surfaces/app/monitor-worker.ts',
  'honk-inspector': 'src-main/features/terminals/release/inspector/main.ts',
  'honk-self-test': 'src-main/surfaces/self-test/main.ts',
};
/** These await at their top level. The rest are CommonJS, which Node starts sooner and in less memory. */
const ES_MODULES = new Set(['honk-whole', 'honk-inspector']);
/**
 * What every command needs, what most do, and what a scan does, each with all that it imports and an
 * earlier one has not. Left to itself the bundler makes over 30 small files of them, which load slowly.
 */
const CHUNKS = [
  { name: 'basics', test: /src-main\/.*\/(display-text|shell|observation|units|routes|installation)\.ts$/ },
  { name: 'common', test: /src-main\/.*\/(paths|log|toml-file|process-ref|quantities|collections)\.ts$/ },
  { name: 'scanning', test: /src-main\/.*\/(scanner|operations\/usage|access\/linux)\.ts$/ },
];

/** The popover loads afresh at each click, and React's own start would be a sixth of the wait. */
const REACT_AS_PREACT = { react: 'preact/compat', 'react-dom': 'preact/compat' };

export async function buildEverything(): Promise<void> {
  await buildNode(CLI_ENTRY, { isInPieces: true });
  for (const [name, source] of Object.entries({ ...LAUNCHER_ENTRY, ...LONG_LIVED_ENTRIES })) {
    await buildNode({ [name]: source });
  }
  // The names end in .js, since service files and agents' settings hold them.
  writeFileSync('dist/node/package.json', JSON.stringify({ type: 'commonjs' }));
  chmodSync('dist/node/honk.js', 0o755);
  await buildPreload();
  await buildPage('src-renderer', 'dist/renderer');
  await buildPage('src-renderer/popover', 'dist/popover', REACT_AS_PREACT);
  await buildMacHelper({ universal: process.env.HONK_BUILD_UNIVERSAL === '1' }).catch((error: unknown) => {
    console.warn(String(error));
    console.warn('The helper did not build, so Honk will scan through lsof and cannot see hung apps.');
  });
}

/** Libraries are bundled, since a few large files load much faster than hundreds of small ones. */
async function buildNode(input: Record<string, string>, { isInPieces = false } = {}): Promise<void> {
  const [name = ''] = Object.keys(input);
  const isModule = ES_MODULES.has(name);
  await build({
    ...shared,
    define: {
      'process.env.NODE_ENV': '"production"',
      'process.env.WS_NO_BUFFER_UTIL': 'true',
      'process.env.WS_NO_UTF_8_VALIDATE': 'true',
    },
    plugins: [licenceNotices(`third-party-licenses/${name}.md`)],
    ssr: { noExternal: true, external: [...NATIVE_MODULES, ...(isInPieces ? NOT_IN_PIECES : [])] },
    build: {
      ssr: true,
      // V8 keeps the source in memory, so the daemon pays for every comment.
      minify: true,
      target: 'node20',
      outDir: 'dist/node',
      emptyOutDir: isInPieces,
      // One flat folder, so that every module finds the installation at the same depth.
      rolldownOptions: {
        input,
        // What one command imports at once, a daemon may still want to put off.
        checks: { ineffectiveDynamicImport: false },
        output: {
          format: isModule ? 'es' : 'cjs',
          strict: true,
          keepNames: true,
          // One wide character makes V8 store the whole file at two bytes a character.
          minify: { codegen: { asciiOnly: true } },
          codeSplitting: isInPieces && { groups: CHUNKS },
          entryFileNames: isModule ? '[name].mjs' : '[name].js',
          chunkFileNames: '[name]-[hash].js',
        },
      },
    },
  });
}

/** A sandboxed preload script has to be one CommonJS file. */
async function buildPreload(): Promise<void> {
  await build({
    ...shared,
    plugins: [licenceNotices('third-party-licenses.md')],
    build: {
      outDir: 'dist/preload',
      lib: { entry: 'src-main/surfaces/app/preload.ts', formats: ['cjs'], fileName: 'preload' },
      rolldownOptions: { external: ['electron'] },
    },
  });
}

async function buildPage(root: string, outDir: string, alias = {}): Promise<void> {
  await build({
    ...shared,
    root,
    resolve: { alias },
    base: './',
    plugins: [react(), licenceNotices('third-party-licenses.md')],
    build: {
      outDir: path.resolve(outDir),
      emptyOutDir: true,
      chunkSizeWarningLimit: 2000,
      // An open window outlasts an upgrade only if it has all its code.
      rolldownOptions: { output: { codeSplitting: false } },
    },
  });
}
