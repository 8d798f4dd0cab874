// usage: npm run setup
//        npm run setup:tests
import { ensureElectron } from './lib/electron-runtime.ts';
import { exitOnSetupProblem } from './lib/setup-problem.ts';
import { ELECTRON_LIBRARIES, installDebianPackages, TEST_TOOLS } from './lib/system-packages.ts';

const packages = [...ELECTRON_LIBRARIES, ...(process.argv.includes('--tests') ? TEST_TOOLS : [])];
if (!(await installDebianPackages(packages))) process.exit(1);
const { executable } = await ensureElectron().catch(exitOnSetupProblem);
console.log(`Ready, with Electron at ${executable}`);
