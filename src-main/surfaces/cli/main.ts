#!/usr/bin/env node
import { loadBuiltScript } from '../../system/installation.ts';
import * as hook from './commands/agency/hook.ts';

const [area, command, ...operands] = process.argv.slice(2);
const wantsHelp = ['--help', '-h'].includes(operands[0] ?? '');

// Agents wait for a hook, add arguments of their own to it, and take a usage error for a veto.
if (area === 'agency' && command === 'hook' && !wantsHelp) void hook.run({}, operands).then(process.exit);
else loadBuiltScript('honk-cli.js');
